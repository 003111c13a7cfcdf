import { expect, test } from "vitest";
import { allRoutes } from "../../src/index.ts";
import { planOf } from "../support/project.ts";

function routesOf(networks: string, nodes: Record<string, string>) {
  const lines = Object.entries(nodes).map(
    ([name, links]) => `  ${name}: { platform: nodejs, networks: ${links} }\n`,
  );
  const plan = planOf(`format: 1
networks: { ${networks} }
nodes:
${lines.join("")}instances:
  probe: { service: probe, in: z }
  thermostat: { service: thermostat, in: a, deps: { sensor: probe } }
`);
  return allRoutes(plan).map((path) => path.join(" "));
}

const udp = (...costs: number[]) =>
  costs.map((cost, index) => `n${index}: { kind: udp, cost: ${cost} }`).join(", ");

test("parallel networks are tried in order of cost", () => {
  const both = "[n0, n1, n2]";
  expect(routesOf(udp(5, 9, 1), { a: both, z: both })).toEqual(["a n2 z", "a n0 z", "a n1 z"]);
});

test("a second forwarder on the same networks is a second route", () => {
  const routes = routesOf(udp(1, 1), { a: "[n0]", m: "[n0, n1]", o: "[n0, n1]", z: "[n1]" });
  expect(routes).toEqual(["a n0 m n1 z", "a n0 o n1 z"]);
});

test("a fallback keeps to one-way links", () => {
  const nodes = { a: "{ n0: {}, n1: { role: serves } }", z: "[n0, n1]" };
  expect(routesOf(udp(1, 2), nodes)).toEqual(["a n0 z"]);
});

test("a pair of nodes has eight routes at most", () => {
  const costs = [...Array(12).keys()].map((index) => index + 1);
  const all = `[${costs.map((_, index) => `n${index}`)}]`;
  expect(routesOf(udp(...costs), { a: all, z: all })).toHaveLength(8);
});
