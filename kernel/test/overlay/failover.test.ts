import { expect, test } from "vitest";
import { simulate } from "../support/projects.ts";
import { seconds, trial } from "../support/trial.ts";

/** The cheap way is quick and wide. The other goes through `relay`, slowly, in small frames. */
const diamond = (latency = "40ms") =>
  trial(`format: 1
networks:
  wire: { kind: udp, latency: 1ms }
  air: { kind: xbee, latency: ${latency} }
  spur: { kind: udp }
nodes:
  near: { platform: nodejs, networks: [wire, air] }
  relay: { platform: nodejs, networks: [air, spur] }
  far: { platform: nodejs, networks: [wire, spur] }
instances:
  front: { service: front, in: near, deps: { worker: worker } }
  worker: { service: worker, in: far }
`);

const count = { instance: "front", procedure: "count", with: {} };

test("calls leave a dead link, and come back to it once it has healed", async () => {
  const { simulation } = await simulate(diamond());
  await simulation.call(count);
  await simulation.cut("wire");
  expect(await simulation.call(count)).toMatchObject({ value: 2 });
  const detour = await simulation.call(count);
  expect(detour.value).toBe(3);
  expect(detour.micros).toBeGreaterThan(80_000);
  expect(detour.micros).toBeLessThan(120_000);

  await simulation.heal("wire");
  await simulation.wait(seconds(3));
  await simulation.call(count);
  const direct = await simulation.call(count);
  expect(direct.value).toBe(5);
  expect(direct.micros).toBeLessThan(10_000);
});

test("a link that is dead from the start, or a dead fallback, stops nothing", async () => {
  for (const network of ["wire", "air"]) {
    const { call, simulation } = await simulate(diamond());
    await simulation.cut(network);
    expect([await call("front.count"), await call("front.count")]).toEqual([1, 2]);
  }
});

test("a message survives losing its route at any moment, and runs once", async () => {
  const files = diamond("2ms");
  for (let micros = 0; micros < 16_000; micros += 1000) {
    const { begin, call, logs, simulation } = await simulate(files);
    await call("front.count");
    const carried = begin("front.round_trip", { size: 40_000 }, seconds(60));
    const marked = begin("front.burst", { calls: 30 }, seconds(60));
    await simulation.wait(micros);
    await simulation.cut("wire");
    await simulation.wait(seconds(60));
    expect([micros, await carried, await marked, logs().length]).toEqual([micros, true, 30, 30]);
  }
});

test("with every route dead a call times out, and the next takes whichever heals", async () => {
  const { call, simulation } = await simulate(diamond());
  await simulation.cut("wire");
  expect(await call("front.count")).toBe(1);
  await simulation.cut("spur");
  expect(await call("front.count")).toBe("error timeout");
  await simulation.heal("wire");
  expect(await call("front.count")).toBe(2);
});
