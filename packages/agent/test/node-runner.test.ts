import { LiveOwner } from "@ambience/wasm-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { planOf } from "../../../kernel/test/support/projects.ts";
import { trial } from "../../../kernel/test/support/trial.ts";
import { NodeLife } from "../src/nodes/node-life.ts";
import { NodeRunner, type RunnerSurroundings } from "../src/nodes/node-runner.ts";
import { contentOf } from "../src/protocol/index.ts";

const plan = planOf(
  trial(`format: 1
nodes: { far: { platform: microbit-v2 } }
instances: { worker: { service: worker, in: far } }
`),
);
const identity = "00".repeat(32);
const nothing = contentOf(Buffer.of());

test("a board that is silent has not failed, so a rollout waits for it as long as it means to", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  // It would read the image.
  vi.spyOn(LiveOwner.prototype, "follow").mockReturnValue();
  const [warn, replace] = [vi.fn(), vi.fn()];
  const runner = new NodeRunner("far", {
    hosts: {
      replace,
      has: () => true,
      sendOwner() {},
      exportsOf: () => [],
      remove: async () => {},
    },
    contents: { planOf: async () => ({ plan, node: plan.nodes[0] }), get: async () => Buffer.of() },
    log: { note() {}, warn },
    emulatesBoards: true,
    onChange() {},
  } as unknown as RunnerSurroundings);
  const order = { node: "far", id: "1", release: 1, stage: "", identity, ownerKey: identity };
  void runner.want({ ...order, plan: nothing, image: nothing }, []);

  await vi.advanceTimersByTimeAsync(100_000);
  expect(runner.report).toMatchObject({ state: "changing", error: undefined });
  expect(warn.mock.calls).toEqual([[expect.stringContaining("has not answered")]]);

  const answering = vi.spyOn(NodeLife.prototype, "probe");
  answering.mockResolvedValue({ identity, groups: [] });
  await vi.advanceTimersByTimeAsync(40_000);
  answering.mockRestore();
  await vi.advanceTimersByTimeAsync(100_000);
  expect(runner.report).toMatchObject({ state: "running", error: undefined });
  expect(runner.report.heardAgoMillis).toBeGreaterThanOrEqual(100_000);
  expect(warn).toHaveBeenCalledTimes(2);
  expect(replace).toHaveBeenCalledOnce();
  await runner.want(undefined, []);
});
