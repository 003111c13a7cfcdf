// The load balancer has no interface or slots of its own. Each instance takes them from its wires.

export const balancerName = "load_balancer";

/** Its `implements` only gets it past the reader. */
export const balancerService = `implements: ambience::storage
config:
  retry: { type: bool, default: false }
  rest_ms: { type: u32, default: 5000 }
`;
