import { expect, test } from "vitest";
import { edit } from "../support/edit.ts";
import { seconds } from "../support/trial.ts";
import { fieldOf, watched, withByte } from "./field.ts";

const near = (value: number, digits = 1) => expect.closeTo(value, digits);

test("an idle sleeper listens for `awake` in each period, and checks in each time", async () => {
  const field = await watched(fieldOf());
  await field.until(45);
  expect(field.wakings()).toEqual(
    [20, 30, 40].map((at) => ({ at: near(at), length: near(0.05, 3) })),
  );
  // The first of each two only fetches a ticket.
  expect(field.sent("far", "check-in")).toHaveLength(6);
  expect(field.frames).toHaveLength(12);
});

test("while it sleeps it hears nothing, but its services and its owner's channel run on", async () => {
  const field = await watched(fieldOf());
  await field.until(21);
  expect(await field.inject(field.sent("hub", "check-in answer")[0])).toBe("lost");
  const ticks = await field.call("worker.ticks");
  await field.simulation.wait(seconds(2));
  expect(await field.call("worker.ticks")).toBe(ticks + 20);
  expect(field.wakings()).toHaveLength(1);
});

test("a check-in that is lost is repeated, and given up after eight tries", async () => {
  const field = await watched(fieldOf());
  const answer = field.ask("count");
  await field.until(19.9);
  await field.simulation.cut("air");
  await field.until(20.15);
  await field.simulation.heal("air");
  await field.until(29);
  expect(await answer).toEqual({ gave: 1, at: near(20.2, 0) });

  await field.simulation.cut("air");
  field.frames.length = 0;
  await field.until(39);
  expect(field.sent("far", "check-in")).toHaveLength(8);
  expect(field.wakings().at(-1).length).toBeLessThan(0.5);
});

test("it stays awake while calls keep coming, but for half of its sleep at most", async () => {
  const field = await watched(fieldOf());
  const counted = field.begin("front.count_up", { calls: 1500 }, seconds(100));
  await field.until(80);
  expect(await counted).toBe(1500);
  const [first] = field.wakings();
  expect(first).toEqual({ at: near(20), length: near(0.05 + 9.95 / 2) });
  expect(field.wakings().at(-1).length).toBeCloseTo(0.05, 3);
});

test("it sleeps while a slow procedure runs, and wakes to give the answer", async () => {
  const field = await watched(fieldOf());
  const answer = field.ask("nap", { ms: 4000 });
  await field.until(29);
  expect(await answer).toEqual({ gave: 4000, at: near(24) });
  expect(field.wakings().map(({ at }) => at)).toEqual([near(20), near(24)]);
  for (const { length } of field.wakings()) expect(length).toBeLessThan(1);
});

test("a stranger who replays every frame and fills the queue keeps it up for little longer", async () => {
  const field = await watched(fieldOf());
  await field.simulation.restart("near");
  await field.until(22);
  void field.ask("count");
  await field.until(38);
  const recorded = field.frames.filter(({ to }) => to !== "near");
  const [hello] = field.sent("near", "hello");
  // A client's earlier hello is welcomed again for as long as no session follows from it.
  await field.simulation.restart("far");
  await field.until(47);
  field.events.length = 0;
  for (let round = 0; field.now() < 57; round++) {
    await field.inject(round % 2 ? hello : recorded[(round / 2) % recorded.length]);
    field.simulation.injectFrame(withByte(hello, 16, round % 256), () => {});
  }
  const [waking, ...others] = field.wakings();
  expect(others).toEqual([]);
  expect(waking.length).toBeGreaterThan(0.1);
  expect(waking.length).toBeLessThan(1);
});

test("it wakes for a call of its own, only until that is answered", async () => {
  const field = await watched(edit(fieldOf({ client: "owl" }), "in: far", "in: hub"));
  await field.until(15);
  field.events.length = 0;
  expect(await field.call("front.nap", { ms: 300 })).toBe(300);
  await field.until(20);
  expect(field.wakings("owl")).toEqual([{ at: near(15), length: near(0.3) }]);
});

test("a sleeper that calls a sleeper sleeps too, until that one is due", async () => {
  const field = await watched(fieldOf({ client: "owl", sleep: "every: 60s, awake: 50ms" }));
  const answer = field.ask("shout", { text: "hoo" }, 100);
  await field.until(62);
  expect(await answer).toEqual({ gave: "hoo?!", at: near(60, 0) });
  const awake = field.wakings("owl").reduce((total, { length }) => total + length, 0);
  expect(awake).toBeLessThan(1);
});

test("only the time that the radio is on counts as listening", async () => {
  const { simulation } = await watched(fieldOf());
  const before = simulation.workOf("far").asleepMicros;
  await simulation.wait(seconds(100));
  expect((simulation.workOf("far").asleepMicros - before) / 1e6).toBeCloseTo(99.5, 2);
  expect(simulation.workOf("hub").asleepMicros).toBe(0);
});
