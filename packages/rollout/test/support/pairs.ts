// Pairs of manifests, drawn from a seed: a site, and the same after a few edits.

import { Random } from "../../../../wasm-node/src/simulation/random.ts";
import type { Design } from "../../src/index.ts";
import { tryDesign } from "./designs.ts";

const platforms = ["nodejs", "nodejs", "linux", "x86-64-vm", "stm32f746-disco"];
const networks = ["n0", "n1", "n2", "n3"];
const slotsOf = { probe: [], relay: ["next"], mixer: ["left", "right"] };

interface Draft {
  nodes: Record<
    string,
    { platform: string; networks: string[]; updates?: boolean; sleep?: object }
  >;
  groups: Record<string, { node: string; kernel: boolean }>;
  instances: Record<string, { service: string; in: string; deps: Record<string, string> }>;
  exports: Record<string, { via: string }>;
  code: Record<string, string>;
}

/** Without `cycles`, an instance calls only those whose names come before its own. */
export function pairOf(seed: number, { cycles = false } = {}): [Design, Design] {
  const random = new Random(seed, 0);
  const below = (count: number) => Math.floor(random.fraction() * count);
  const pick = <T>(items: T[]) => items[below(items.length)];
  const nameIn = (items: object) => pick(Object.keys(items));
  const placeIn = ({ nodes, groups }: Draft) => nameIn({ ...nodes, ...groups });

  const linksFor = (platform: string) => {
    const first = below(networks.length);
    return networks.slice(first, first + (platform.startsWith("stm32") ? 1 : 1 + below(3)));
  };
  const addNode = (draft: Draft, name = `h${below(6)}`) => {
    const platform = pick(platforms);
    const updates = platform.startsWith("stm32") && { updates: true };
    draft.nodes[name] ??= { platform, networks: linksFor(platform), ...updates };
  };
  const putGroup = (draft: Draft, name = `g${below(3)}`) => {
    draft.groups[name] = { node: nameIn(draft.nodes), kernel: below(4) === 0 };
  };
  const putInstance = (draft: Draft, name = `i${below(8)}`) => {
    const servers = Object.keys(draft.instances).filter((each) =>
      cycles ? each !== name : each < name,
    );
    const service = servers.length > 0 ? nameIn(slotsOf) : "probe";
    const deps = Object.fromEntries(slotsOf[service].map((slot) => [slot, pick(servers)]));
    draft.instances[name] = { service, in: draft.instances[name]?.in ?? placeIn(draft), deps };
  };
  const move = (draft: Draft) => {
    draft.instances[nameIn(draft.instances)].in = placeIn(draft);
  };
  const removeInstance = (draft: Draft) => {
    const gone = nameIn(draft.instances);
    if (Object.keys(draft.instances).length < 2) return;
    delete draft.instances[gone];
    delete draft.exports[gone];
    for (const [name, { deps }] of Object.entries(draft.instances)) {
      if (Object.values(deps).includes(gone)) putInstance(draft, name);
    }
  };
  const removeNode = (draft: Draft) => {
    const gone = nameIn(draft.nodes);
    if (Object.keys(draft.nodes).length < 3) return;
    delete draft.nodes[gone];
    for (const [name, { node }] of Object.entries(draft.groups)) {
      if (node === gone) putGroup(draft, name);
    }
    for (const instance of Object.values(draft.instances)) {
      if (instance.in === gone) instance.in = placeIn(draft);
    }
  };
  const relink = (draft: Draft) => {
    const node = draft.nodes[nameIn(draft.nodes)];
    node.networks = linksFor(node.platform);
  };
  const toggleSleep = (draft: Draft) => {
    const node = draft.nodes[nameIn(draft.nodes)];
    if (node.updates) node.sleep = node.sleep ? undefined : { every: "1s", awake: "50ms" };
  };
  const addExport = (draft: Draft) => {
    draft.exports[nameIn(draft.instances)] = { via: "h0" };
  };
  const recode = (draft: Draft) => {
    const service = nameIn(slotsOf);
    draft.code[`services/${service}/${service}.cpp`] = "int edited;\n";
  };
  const edits = [
    move,
    move,
    move,
    putInstance,
    putGroup,
    removeInstance,
    addNode,
    removeNode,
    relink,
    addExport,
    recode,
    toggleSleep,
  ];
  const planned = ({ code, ...manifest }: Draft) =>
    tryDesign(
      JSON.stringify({
        format: 1,
        networks: Object.fromEntries(networks.map((name) => [name, { kind: "udp" }])),
        ...manifest,
      }),
      code,
    ).design;

  // Some drafts have no route for a wire.
  for (;;) {
    const nodes = { h0: { platform: "nodejs", networks: ["n1", "n2"] } };
    const draft: Draft = { nodes, groups: {}, instances: {}, exports: {}, code: {} };
    for (let count = 2 + below(4); count > 0; count--) addNode(draft);
    for (let count = below(4); count > 0; count--) putGroup(draft);
    for (let index = 0; index < 6; index++) putInstance(draft, `i${index}`);
    if (cycles) for (let count = 3; count > 0; count--) putInstance(draft);
    if (below(3) === 0) addExport(draft);
    toggleSleep(draft);
    const from = planned(draft);
    if (!from) continue;
    for (let count = 1 + below(6); count > 0; count--) pick(edits)(draft);
    const to = planned(draft);
    if (to) return [from, to];
  }
}
