// Projects of any size, in the shapes that meshes take. Each has three instances for every node.

import type { ProjectFiles } from "@ambience/manifest-model";

type Line = (index: number) => string;
const each = (count: number, line: Line) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

interface Shape {
  /** The networks that a node is on. */
  networksOf(node: number, nodes: number): string[];
  /** The node that it calls. By default, one anywhere in the mesh. */
  peerOf?(node: number, nodes: number): number;
}

/** A fixed scatter, so that every run plans the same wires. */
const anywhere = (node: number, nodes: number) => (Math.imul(node + 1, 0x9e3779b1) >>> 8) % nodes;
const lans = (node: number) => [`lan${Math.floor(node / 10)}`, ...(node % 10 ? [] : ["backbone"])];
const sideOf = (nodes: number) => Math.ceil(Math.sqrt(nodes));

const shapes: Record<string, Shape> = {
  shared: { networksOf: () => ["lan"] },
  star: {
    networksOf: (node, nodes) =>
      node > 0 ? [`link${node}`] : each(nodes - 1, (n) => `link${n + 1}`).split("\n"),
  },
  lans: { networksOf: lans },
  tree: {
    networksOf: (node) => [`below${node}`, ...(node > 0 ? [`below${(node - 1) >> 1}`] : [])],
  },
  // With wires to anywhere, the routes that a chain's plan lists would be a hundred times as long.
  chain: {
    networksOf: (node) => [`link${node}`, `link${node + 1}`],
    peerOf: (node, nodes) => (node + 8 < nodes ? node + 8 : node - 8),
  },
  grid: {
    networksOf: (node, nodes) => [
      `east${node}`,
      `south${node}`,
      ...(node % sideOf(nodes) > 0 ? [`east${node - 1}`] : []),
      ...(node >= sideOf(nodes) ? [`south${node - sideOf(nodes)}`] : []),
    ],
    peerOf: (node, nodes) => Math.abs(node - 3 * sideOf(nodes) - 3),
  },
};

function serviceFiles(suffix: string): [string, string][] {
  const space = `site${suffix}`;
  return [
    [
      `interfaces/${space}.lidl`,
      `namespace ${space};
struct reading { celsius: f32; number: u32; }
service sensor { sample() -> reading; calibrate(offset: i8) -> bool; }
service climate { average(samples: u8) -> f32; }`,
    ],
    [`services/probe${suffix}/service.yaml`, `implements: ${space}::sensor`],
    [`services/probe${suffix}/probe.cpp`, ""],
    [
      `services/thermostat${suffix}/service.yaml`,
      `implements: ${space}::climate
needs: { sensor: ${space}::sensor }
config: { target: { type: ${space}::reading, default: { celsius: 20, number: 1 } } }`,
    ],
    [`services/thermostat${suffix}/thermostat.cpp`, ""],
  ];
}

function manifest(nodes: number, { networksOf }: Shape, instances: Line, rest = ""): string {
  const links = Array.from({ length: nodes }, (_, node) => networksOf(node, nodes));
  return `format: 1
networks:
${[...new Set(links.flat())].map((name) => `  ${name}: { kind: udp }`).join("\n")}
nodes:
${each(nodes, (n) => `  n${n}: { platform: nodejs, networks: [${links[n]?.join(", ")}] }`)}
instances:
${each(nodes, instances)}
${rest}`;
}

/** A probe, a thermostat that calls it, and one that calls another node's. */
const trio = (n: number, peer: number, suffix = "", peerSuffix = "") =>
  `  probe${n}: { service: probe${suffix}, in: n${n} }
  near${n}: { service: thermostat${suffix}, in: n${n}, deps: { sensor: probe${n} } }
  far${n}: { service: thermostat${peerSuffix}, in: n${n}, deps: { sensor: probe${peer} } }`;

function project(deployment: string, services = serviceFiles("")): ProjectFiles {
  return new Map([["deployment.yaml", deployment], ...services]);
}

const inLans = { networksOf: lans };

export const meshes: Record<string, (nodes: number) => ProjectFiles> = {
  ...Object.fromEntries(
    Object.entries(shapes).map(([name, shape]) => [
      name,
      (nodes: number) =>
        project(manifest(nodes, shape, (n) => trio(n, (shape.peerOf ?? anywhere)(n, nodes)))),
    ]),
  ),

  /** An interface file and two services for every two nodes. */
  services(nodes) {
    const kindOf = (node: number) => `${node >> 1}`;
    const instances: Line = (n) =>
      trio(n, anywhere(n, nodes), kindOf(n), kindOf(anywhere(n, nodes)));
    const services = Array.from({ length: nodes / 2 }, (_, kind) => serviceFiles(`${kind}`));
    return project(manifest(nodes, inLans, instances), services.flat());
  },

  /** Every node has a store on its own storage, and an exported client with a narrowed wire. */
  library(nodes) {
    const instances: Line = (n) => {
      const backends = `{ a: probe${n & ~1}, b: probe${anywhere(n, nodes) & ~1} }`;
      return `  store${n}: { service: key_value, in: n${n}, deps: { storage: local.storage } }
  probe${n}: { service: ${n % 2 ? `load_balancer, deps: ${backends}` : "probe"}, in: n${n} }
  far${n}: { service: thermostat, in: n${n}, deps: { sensor: { to: probe1, allow: [sample] } } }`;
    };
    const exports = `exports:\n${each(nodes, (n) => `  far${n}: { via: n0 }`)}`;
    return project(manifest(nodes, inLans, instances, exports));
  },

  /** A scenario that calls an instance on every node. */
  scenario(nodes) {
    const steps = each(nodes, (n) => `  - { call: far${n}.average, with: { samples: 1 } }`);
    const deployment = manifest(nodes, inLans, (n) => trio(n, anywhere(n, nodes)));
    return project(deployment, [...serviceFiles(""), ["tests/all.yaml", `steps:\n${steps}`]]);
  },
};
