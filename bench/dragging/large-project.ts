// 100 nodes and 300 services, made of the greenhouse's two.

const NODES = 100;
const PER_NETWORK = 10;

/**
 * Ten LANs, whose first nodes share a backbone. Each node has a probe and two thermostats: one
 * calls that probe, and the other the previous node's. Every service has a group of its own.
 */
export function largeManifest(): string {
  const each = (count: number, line: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => line(index)).join("\n");
  const networksOf = (n: number) =>
    `lan${Math.floor(n / PER_NETWORK)}${n % PER_NETWORK === 0 ? ", backbone" : ""}`;
  return `format: 1
networks:
  backbone: { kind: udp }
${each(NODES / PER_NETWORK, (n) => `  lan${n}: { kind: udp }`)}
nodes:
${each(NODES, (n) => `  n${n}: { platform: nodejs, networks: [${networksOf(n)}] }`)}
instances:
${each(
  NODES,
  (n) => `  probe${n}: { service: probe, in: n${n} }
  near${n}: { service: thermostat, in: n${n}, deps: { sensor: probe${n} } }
  far${n}: { service: thermostat, in: n${n}, deps: { sensor: probe${(n + NODES - 1) % NODES} } }`,
)}
`;
}
