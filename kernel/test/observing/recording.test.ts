import {
  callOf,
  type NodeEvent,
  Recording,
  type SentFrame,
  startMetered,
  titleOf,
  transmissionOfEvent,
  transmissionOfFrame,
} from "@ambience/wasm-node";
import { expect, test } from "vitest";
import { planOf, wasmImagesOf } from "../support/projects.ts";
import { placed, seconds } from "../support/trial.ts";

/** `reported` has only what the kernels say, which is all that a live cluster gives. */
async function record(files, payloadLimit = 1024) {
  const plan = planOf(files);
  let [seen, reported] = [new Recording(plan), new Recording(plan)];
  const frames: SentFrame[] = [];
  const onEvent = (event: NodeEvent) => {
    seen.note(event);
    reported.note(event);
    if (event.type === "sent") reported.noteTransmission(transmissionOfEvent(event));
  };
  const onFrame = (frame: SentFrame) => {
    frames.push(frame);
    seen.noteTransmission(transmissionOfFrame(frame));
  };
  const images = await wasmImagesOf(files);
  const run = await startMetered({ plan, images, payloadLimit, onEvent, onFrame });
  // `front` begins with a call of its own, which takes 6 s.
  await run.simulation.wait(seconds(10));
  const start = { recording: seen, radioBytes: run.figures().radioBytes };
  [seen, reported] = [new Recording(plan), new Recording(plan)];
  frames.length = 0;
  const call = (procedure: string, values = {}) =>
    run.simulation.call({ instance: "front", procedure, with: values, withinMicros: seconds(60) });
  return { ...run, start, seen, reported, frames, call };
}

const ofType = ({ records }: Recording, wanted: string) =>
  records.filter(({ type }) => type === wanted);
const total = (items, field: string) => items.reduce((sum, item) => sum + item[field], 0);

test.each([
  ["shared", "front → worker.shout(…)"],
  ["near", 'front → worker.shout(text: "hi") → "hi?!"'],
  ["far", 'front → worker.shout(text: "hi") → "hi?!"'],
])("a call to a worker in %s is recorded as %s", async (place, title) => {
  const { call, seen } = await record(placed(place));
  await call("shout", { text: "hi" });
  expect(ofType(seen, "call").map(titleOf)).toEqual([
    'owner → front.shout(text: "hi") → "hi?!"',
    title,
  ]);
});

test("a slow call's frames and its serving lie inside it, and its reminders are retries", async () => {
  const { call, seen, start } = await record(placed("far"));
  const firstHop = ofType(start.recording, "burst").filter(({ lane }) => lane === "first");
  // With its token, a request is over an XBee's frame.
  expect(firstHop.slice(0, 3).map(titleOf)).toEqual(["hello", "welcome", "request, 2 packets"]);
  await call("nap", { ms: 300 });
  const nap = ofType(seen, "call").at(-1);
  const parts = seen.records.filter((each) => each !== nap && callOf(each) === nap);
  expect(parts.filter(({ start, end }) => start < nap.start || end > nap.end)).toEqual([]);
  const [serving, ...others] = parts.filter(({ type }) => type === "serving");
  expect([serving.lane, others]).toEqual(["far", []]);
  expect(serving.end - serving.start).toBeCloseTo(300_000, -3);
  const retries = parts.filter(({ isRetry }) => isRetry);
  expect(retries.slice(0, 2).map(({ lane }) => lane)).toEqual(["first", "second"]);
  // On each hop: the two parts of the request, the reply, and each reminder with its acknowledgement.
  expect(nap.frames).toEqual({ sent: 6 + 2 * retries.length, lost: 0, sentAgain: retries.length });
});

test("the kernels report the frames that a lossy network carried, and observing changes no run", async () => {
  const files = placed("far", { faults: "loss: 0.2" });
  const { call, seen, reported, frames, figures, start } = await record(files);
  const outcome = await call("round_trip", { size: 3000 });
  const reverse = ofType(seen, "call").at(-1);
  expect(titleOf(reverse)).toMatch(/reverse\(30\d\d bytes\) → 30\d\d bytes$/);
  expect(reverse.frames.sent).toBe(frames.length);
  expect(reverse.frames.lost).toBe(frames.filter(({ lost }) => lost).length);
  expect(reverse.frames.lost).toBeGreaterThan(10);

  const bytesOf = (some: SentFrame[]) => some.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const bursts = ofType(reported, "burst");
  expect([total(bursts, "frames"), total(bursts, "bytes")]).toEqual([
    frames.length,
    bytesOf(frames),
  ]);
  expect(ofType(reported, "call").at(-1).frames.sentAgain).toBeGreaterThan(10);
  expect(figures().radioBytes - start.radioBytes).toBe(
    bytesOf(frames.filter(({ network }) => network === "first")),
  );
  expect(figures().calls.owner).toMatchObject({ calls: 1, totalMicros: outcome.micros });

  const unobserved = await record(files, 0);
  await unobserved.call("round_trip", { size: 3000 });
  expect(unobserved.frames).toEqual(frames);
  expect(ofType(unobserved.reported, "burst")).toEqual([]);
});

test("a node pays for what it computes, and for no time without power", async () => {
  const { call, simulation, figures } = await record(placed("far"));
  await call("toil_within", { ms: 50, limit_ms: 1000 });
  simulation.inject({ type: "power-off", node: "middle" });
  const before = simulation.micros;
  await simulation.wait(seconds(10));
  expect(simulation.workOf("middle").onMicros).toBe(before);
  const [far, middle, near] = figures().energy;
  // 300 mA at 5 V, for 50 ms.
  expect(far.parts.computing).toBeCloseTo(0.075, 3);
  expect(near.parts.computing).toBeLessThan(0.001);
  expect(middle.joules).toBeCloseTo(near.joules / 2, 0);
});
