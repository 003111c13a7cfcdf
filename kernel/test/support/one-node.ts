import { expect } from "vitest";
import { trial } from "./trial.ts";

/** The test project on one node. */
export const oneNode = (platform: string, frontIn: string, workerIn: string) =>
  trial(`format: 1
nodes:
  one: { platform: ${platform} }
groups:
  first: { node: one }
  second: { node: one, watchdog: 300ms }
  core: { node: one, kernel: true, watchdog: 300ms }
  annex: { node: one, kernel: true }
instances:
  front: { service: front, in: ${frontIn}, deps: { worker: worker } }
  worker: { service: worker, in: ${workerIn}, config: { suffix: "?!" } }
`);

/** Of that project, once `front.count` has been called once. */
export async function expectUsualAnswers(call) {
  const text = "é\0".repeat(5000);
  expect(await call("front.shout", { text })).toBe(`${text}?!`);
  expect(await call("front.annotate")).toEqual({
    text: "ab",
    marks: [-(2n ** 63n), 1n, 2n ** 63n - 1n],
  });
  expect(await call("front.refuse")).toBe("error denied");
  expect(await call("front.not_a_member")).toBe("error failed");
  for (const size of [0, 1, 32, 33, 951, 952, 953, 957, 200_000, 4 * 2 ** 20 - 8]) {
    expect([size, await call("front.round_trip", { size })]).toEqual([size, true]);
  }
  expect(await call("front.nap_within", { ms: 60_000, limit_ms: 5 })).toBe("error timeout");
  expect(await call("front.toil_within", { ms: 20, limit_ms: 5 })).toBe("error timeout");
  expect(await call("front.burst", { calls: 1000 })).toBe(1000);
  expect(await call("worker.most_marks")).toBe(1);
  expect(await call("front.count_after_dropping", { calls: 200 })).toBe(202);
  expect(await call("front.count_up", { calls: 2000 })).toBe(2202);
}
