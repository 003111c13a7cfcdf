import type { BoardCall } from "@ambience/rollout/boards";
import { expect, onTestFinished, test, vi } from "vitest";
import { planOf } from "../../../kernel/test/support/projects.ts";
import { trial } from "../../../kernel/test/support/trial.ts";
import { BoardCourier, type CourierSurroundings } from "../src/nodes/board-courier.ts";
import { contentOf } from "../src/protocol/index.ts";

const slot = { state: "confirmed", sequence: 0, trials: 0, size: 0, received: 0, culprit: 0 };
const status = { running: slot, spare: slot, spare_index: 1, uptime_micros: 0, groups: [] };

/** Of a board that answers each, in its first hour. */
async function questionsTo(options: string): Promise<number> {
  const plan = planOf(
    trial(`format: 1
networks: { usb: { kind: serial } }
nodes:
  far: { platform: microbit-v2, networks: [usb], ${options} }
  hub: { platform: nodejs, networks: [usb] }
instances: { worker: { service: worker, in: far } }
`),
  );
  const value = { ...status, identity: Array(32).fill(0) };
  const call = vi.fn<BoardCall>(async () => ({ ok: true, value, micros: 0 }));
  const courier = new BoardCourier("far", {
    contents: { planOf: async () => ({ plan, node: plan.nodes[0] }) },
    log: { note() {}, warn: expect.unreachable },
    gatewayAt: () => call,
    onChange() {},
  } as unknown as CourierSurroundings);
  const identity = "00".repeat(32);
  courier.want({
    node: "far",
    id: "1",
    release: 1,
    stage: "",
    plan: contentOf(Buffer.of()),
    identity,
  });
  await vi.advanceTimersByTimeAsync(3_599_000);
  expect(courier.report.state).toBe("running");
  courier.want(undefined);
  return call.mock.calls.length;
}

test("a board that sleeps is seldom asked how it is, as each question costs its battery", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  expect(await questionsTo("updates: true")).toBeGreaterThan(120);
  expect(await questionsTo("updates: true, sleep: { every: 4s, awake: 50ms }")).toBe(12);
});
