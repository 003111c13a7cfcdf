import fc from "fast-check";
import { expect, test } from "vitest";
import type { Role } from "../../src/index.ts";
import { load, planOf } from "../support/project.ts";

interface Member {
  name: string;
  tab: boolean;
  sleeps: boolean;
  roles: Record<string, Role>;
}
type Costs = Record<string, number>;

/** Tries every path that visits no node twice. */
function bestPath(nodes: Member[], costs: Costs, from: Member, to: Member): string[] | undefined {
  const found: { path: string[]; tenths: number }[] = [];
  const walk = (here: Member, path: string[], tenths: number) => {
    if (here === to) return void found.push({ path, tenths });
    for (const [network, role] of Object.entries(here.roles)) {
      for (const next of nodes.filter(({ name }) => !path.includes(name))) {
        const serves = next.roles[network] === "serves" || next.roles[network] === "both";
        if (role === "serves" || !serves || (here.tab && next.tab)) continue;
        if (next.sleeps && (here.sleeps || next !== to)) continue;
        walk(next, [...path, network, next.name], tenths + Math.round(10 * Number(costs[network])));
      }
    }
  };
  walk(from, [from.name], 0);
  found.sort(
    (a, b) =>
      a.tenths - b.tenths ||
      a.path.length - b.path.length ||
      (a.path.join(" ") < b.path.join(" ") ? -1 : 1),
  );
  return found[0]?.path;
}

const networkNames = ["W", "w", "w10", "w2", "x"];
const costTables = fc.record(
  Object.fromEntries(
    networkNames.map((name) => [name, fc.constantFrom(0, 0.1, 0.2, 0.3, 0.3, 1000)]),
  ),
);
const roleTables = fc
  .array(
    fc.tuple(
      fc.constantFrom(...networkNames),
      fc.constantFrom<Role>("both", "both", "both", "calls", "serves"),
    ),
    { minLength: 1, maxLength: 3 },
  )
  .map((links): Member["roles"] => Object.fromEntries(links));
const clusters = fc.uniqueArray(
  fc.record({
    name: fc.constantFrom("B", "a", "a-1", "a10", "a2", "b", "c"),
    tab: fc.constantFrom(false, false, true),
    sleeps: fc.constantFrom(false, false, false, true),
    roles: roleTables,
  }),
  { minLength: 4, maxLength: 7, selector: ({ name }) => name },
);

function manifestOf(nodes: Member[], costs: Costs, pairs: (readonly [Member, Member])[]): string {
  return [
    "format: 1\nnetworks:",
    ...networkNames.map((name) => `  ${name}: { kind: websocket, cost: ${costs[name]} }`),
    "nodes:",
    ...nodes.map(({ name, tab, sleeps, roles }) => {
      const links = Object.entries(roles).map(([network, role]) => `${network}: { role: ${role} }`);
      const sleep = sleeps ? ", sleep: { every: 1s, awake: 9ms }" : "";
      return `  ${name}: { platform: ${tab ? "browser" : "nodejs"}, networks: { ${links} }${sleep} }`;
    }),
    "instances:",
    ...nodes.map(({ name }) => `  on-${name}: { service: probe, in: ${name} }`),
    ...pairs.map(
      ([from, to], i) =>
        `  c${i}: { service: relay, in: ${from.name}, deps: { next: on-${to.name} } }`,
    ),
  ].join("\n");
}

test("routes are those that trying every path finds", () => {
  const seen = new Set<number | undefined>();
  const property = fc.property(clusters, costTables, fc.nat(2), (nodes, costs, sparseness) => {
    // The search stops early when few clients ask, so not every pair always does.
    const pairs = nodes
      .flatMap((from) => nodes.map((to) => [from, to] as const))
      .filter((_, index) => index % (1 + 2 * sparseness) === 0);
    const { bindings, diagnostics } = load(manifestOf(nodes, costs, pairs));
    const expected = pairs.map(([from, to]) => bestPath(nodes, costs, from, to));
    const paths = new Map(bindings.map(({ client, path }) => [client, path]));
    expect(pairs.map((_, index) => paths.get(`c${index}`))).toEqual(expected);
    expect(diagnostics.map(({ code }) => code)).toEqual(
      expected.flatMap((path) => (path ? [] : "no-route")),
    );
    for (const path of expected) seen.add(path?.length);
  });
  fc.assert(property, { seed: 2, numRuns: 250 });
  expect([...seen]).toEqual(expect.arrayContaining([undefined, 1, 3, 5, 7, 9]));
});

test("two tabs need a nodejs node between them, but not on a serial line", () => {
  const tabs = (kind: string, more = "") => `format: 1
networks: { net: { kind: ${kind} } }
nodes:
  a: { platform: browser, networks: [net] }
  b: { platform: browser, networks: [net] }
  ${more}
instances:
  probe: { service: probe, in: b }
  relay: { service: relay, in: a, deps: { next: probe } }`;
  expect(load(tabs("websocket")).diagnostics[0]?.hint).toContain("tabs cannot listen");
  const hub = "hub: { platform: nodejs, networks: [net] }";
  expect(planOf(tabs("websocket", hub)).bindings[0]?.path).toEqual(["a", "net", "hub", "net", "b"]);
  expect(planOf(tabs("serial")).bindings[0]?.path).toEqual(["a", "net", "b"]);
});

test("instances and groups start after what they depend on, unless in a cycle with it", () => {
  const wirings = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1, maxLength: 9 });
  const property = fc.property(wirings, fc.boolean(), (seeds, together) => {
    const needs = new Map(
      seeds.map((pair, i) => [`i${i}`, pair.map((n) => `i${n % seeds.length}`)]),
    );
    const instances = [...needs].map(
      ([name, [a, b]]) =>
        `${name}: { service: fork, in: ${together ? "all" : "hub"}, deps: { a: ${a}, b: ${b} } }`,
    );
    const orderOf = (lines: string[]) =>
      planOf(
        `format: 1\nnodes: { hub: { platform: nodejs } }\ngroups: { all: { node: hub } }\ninstances: { ${lines} }`,
        {
          "services/fork/service.yaml":
            "implements: farm::sensor\nneeds: { a: farm::sensor, b: farm::sensor }",
          "services/fork/fork.cpp": "",
        },
      ).groups.flatMap((group) => group.instances);
    const reach = (name: string) => {
      const reached = new Set([name]);
      for (const each of reached) for (const needed of needs.get(each) ?? []) reached.add(needed);
      return reached;
    };

    const order = orderOf(instances);
    expect(order.toSorted()).toEqual([...needs.keys()]);
    expect(orderOf(instances.toReversed())).toEqual(order);
    for (const client of order) {
      for (const server of [...reach(client)].filter((each) => !reach(each).has(client))) {
        expect(order.indexOf(server)).toBeLessThan(order.indexOf(client));
      }
    }
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
});
