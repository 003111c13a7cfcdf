import { expect, onTestFinished, test, vi } from "vitest";
import { planOf, wasmImagesOf } from "../../../kernel/test/support/projects.ts";
import { placed, seconds } from "../../../kernel/test/support/trial.ts";
import { PacedSimulation } from "../src/run/worker/paced-simulation.ts";
import type { PlaybackNews } from "../src/run/worker/playback-news.ts";

const files = placed("far");
let images: ReturnType<typeof wasmImagesOf> | undefined;
const count = { instance: "front", procedure: "count", with: {} };

/** On a wall clock that only `pass` moves. */
async function start(settings = {}) {
  images ??= wasmImagesOf(files);
  const news: PlaybackNews[] = [];
  const simulation = await PacedSimulation.start(
    { plan: planOf(files), images: await images },
    { onNews: (item) => news.push(item), onRewind() {}, onFailure: expect.unreachable },
  );
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => {
    simulation.stop();
    vi.useRealTimers();
  });
  const configure = (changes = {}) =>
    simulation.configure({
      ...{ paused: false, speed: 1, breakpoints: { calls: [], errors: false } },
      ...{ ...settings, ...changes },
    });
  configure();
  const pauses = () => news.filter(({ type }) => type === "paused");
  return { simulation, configure, pauses, pass: vi.advanceTimersByTimeAsync };
}

test("virtual time follows the wall clock at the chosen speed, and stands in a pause", async () => {
  const { simulation, configure, pass } = await start({ speed: 10 });
  await pass(1000);
  expect(simulation.micros()).toBe(seconds(10));
  configure({ paused: true });
  await pass(1000);
  configure({ speed: 0.001 });
  await pass(1000);
  expect(simulation.micros()).toBe(seconds(10) + 1000);
});

test("a tab that was frozen for an hour carries on with no jump", async () => {
  const { simulation, pass } = await start();
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 3_600_000);
  await pass(1000);
  clock.mockRestore();
  expect(simulation.micros()).toBe(seconds(1) + 90_000);
});

test("what waits for a seek is refused if the simulation stops, and leaves no timer", async () => {
  const { simulation, pass } = await start();
  await pass(1000);
  // Every slice runs out of time at once, so the seek stays under way.
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
  const seeking = simulation.goTo(seconds(0.5));
  const waiting = Promise.allSettled([simulation.call(count), simulation.step()]);
  simulation.stop();
  await seeking;
  await pass(0);
  clock.mockRestore();
  expect(vi.getTimerCount()).toBe(0);
  const refused = { reason: new Error("The simulation was stopped.") };
  expect(await waiting).toMatchObject([refused, refused]);
});

test("an error pauses it, and going back passes that breakpoint", async () => {
  const { simulation, pauses, pass } = await start({ breakpoints: { calls: [], errors: true } });
  await pass(100);
  await simulation.act({ type: "power-off", node: "far" }, 0);
  simulation.call({ ...count, withinMicros: 200_000 }).catch(() => {});
  await pass(1000);
  expect(pauses()).toMatchObject([{ isStep: false, by: { outcome: "timeout" } }]);
  expect(simulation.micros()).toBeLessThan(seconds(0.4));

  // The front's own call to the node that is off outlives the owner's.
  await simulation.step();
  await simulation.step();
  expect(pauses().at(-1)).toMatchObject({
    isStep: true,
    by: { server: "worker", outcome: "timeout" },
  });
  await simulation.step();
  await simulation.step();
  const [end, pausesSoFar] = [simulation.micros(), pauses().length];
  expect(pauses().at(-1)).toEqual({ type: "paused", isStep: true, by: undefined });
  await simulation.goTo(0);
  await simulation.goTo(Infinity);
  expect([simulation.micros(), pauses().length]).toEqual([end, pausesSoFar]);
});
