import { expect, test } from "vitest";
import { readProject, simulate } from "../support/projects.ts";
import { seconds } from "../support/trial.ts";

/** Three clerks: `a` over the network `lan`, `b` by IPC, and `c` in the balancer's own group. */
async function shop(config = "{}", more = "") {
  const manifest = `format: 1
networks: { lan: { kind: udp } }
nodes:
  near: { platform: nodejs, networks: [lan] }
  far: { platform: nodejs, networks: [lan] }
groups: { hall: { node: near } }
instances:
  front: { service: load_balancer, in: hall, deps: { a: a, b: b, c: c }, config: ${config} }
  a: { service: clerk, in: far, config: { name: a } }
  b: { service: clerk, in: near, config: { name: b } }
  c: { service: clerk, in: hall, config: { name: c } }
  ${more}`;
  const project = new URL("project", import.meta.url);
  const running = await simulate(readProject(project, { "deployment.yaml": manifest }));
  /** Who answers each of so many calls, one after another. */
  const answers = async (count: number) => {
    const names = [];
    while (names.length < count) {
      names.push(await running.call("front.serve", { item: "", millis: 0 }, seconds(0.9)));
    }
    return names.join(" ");
  };
  return { ...running, answers };
}

test("idle backends take turns, and one with an open call is passed over", async () => {
  const { answers, begin, simulation } = await shop();
  expect(await answers(6)).toBe("a b c a b c");
  const slow = begin("front.serve", { item: "-tea", millis: 1000 });
  await simulation.wait(10_000);
  expect(await answers(4)).toBe("b c b c");
  await simulation.wait(seconds(1));
  expect(await slow).toBe("a-tea");
  expect(await answers(3)).toBe("a b c");
});

test("a silent backend costs one call, rests, and then has its turn again", async () => {
  const { answers, logs, simulation } = await shop("{ rest_ms: 2000 }");
  await simulation.cut("lan");
  expect(await answers(5)).toBe("error timeout b c b c");
  expect(logs()).toContain("backend 1 rests after: timeout");
  await simulation.heal("lan");
  await simulation.wait(seconds(2));
  expect(await answers(3)).toBe("a b c");
});

test("a call that may have run is not made again", async () => {
  const { call } = await shop();
  expect(await call("front.upset", { name: "a" })).toBe("error crashed");
});

test("with `retry`, another backend gets it, within the same deadline", async () => {
  const crashing = await shop("{ retry: true }");
  expect(await crashing.call("front.upset", { name: "a" })).toBe("b");

  const silent = await shop("{ retry: true }");
  await silent.simulation.cut("lan");
  expect(await silent.answers(3)).toBe("b c b");
});

test("`busy` is passed to the next backend and earns no rest, and `failed` is an answer", async () => {
  const { answers, call, logs } = await shop("{ retry: true }");
  expect(await call("front.rush", { name: "a" })).toBe("b");
  expect(await call("front.complain")).toBe("error failed");
  expect(logs()).toEqual(["c listens"]);
  expect(await answers(3)).toBe("a b c");
});

test("a client in the balancer's group is served, with no deadline or an endless one", async () => {
  const customer = "ann: { service: customer, in: hall, deps: { counter: front } }";
  const { call, simulation } = await shop("{ retry: true }", customer);
  await simulation.wait(seconds(1));
  expect(await call("ann.first")).toBe(`a${"!".repeat(40)}b?`);
});
