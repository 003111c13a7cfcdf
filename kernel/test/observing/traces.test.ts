import { TraceBuffer, traceLimits } from "@ambience/wasm-node";
import { expect, test } from "vitest";
import { simulate } from "../support/projects.ts";
import { seconds, trial } from "../support/trial.ts";

/** `front` calls `relay`, which calls `worker`. */
const chain = (relayIn: string, workerIn: string) =>
  trial(
    `format: 1
networks:
  lan: { kind: udp, latency: 5ms }
nodes:
  a: { platform: nodejs, networks: [lan] }
  b: { platform: nodejs, networks: [lan] }
  c: { platform: nodejs, networks: [lan] }
groups:
  shared: { node: a }
instances:
  front: { service: relay, in: shared, deps: { next: relay } }
  relay: { service: relay, in: ${relayIn}, deps: { next: worker } }
  worker: { service: last, in: ${workerIn} }
`,
    {
      "interfaces/chain.lidl": "namespace chain; service link { pass(times: u32) -> u32; }",
      "services/relay/service.yaml": "implements: chain::link\nneeds: { next: chain::link }\n",
      "services/relay/relay.cpp": `#include "service.hpp"
struct relay : ae::service {
  ae::task<std::uint32_t> pass(std::uint32_t times) {
    co_await ae::sleep_for(20ms);
    for (std::uint32_t i = 1; i < times; ++i) co_await deps.next.pass(1);
    co_return co_await deps.next.pass(times == 0 ? 0 : 1);
  }
};
AE_SERVICE(relay);`,
      "services/last/service.yaml": "implements: chain::link\n",
      "services/last/last.cpp": `#include "service.hpp"
struct last : ae::service {
  std::uint32_t pass(std::uint32_t times) { return 1 / times; }
};
AE_SERVICE(last);`,
    },
  );

async function traced(relayIn: string, workerIn: string) {
  const { simulation, events } = await simulate(chain(relayIn, workerIn));
  const buffer = new TraceBuffer();
  async function pass(times: number) {
    const request = { instance: "front", procedure: "pass", with: { times } };
    const { trace } = await simulation.call({ ...request, withinMicros: seconds(60) });
    for (const event of events.splice(0)) buffer.note(event);
    return buffer.find(trace);
  }
  return { simulation, events, buffer, pass };
}

const outline = ({ calls }) =>
  calls.map((call) => `${call.depth} ${call.client}>${call.server} ${call.kind} ${call.outcome}`);

test.each([
  ["shared", "shared", "direct"],
  ["a", "a", "ipc"],
  ["b", "c", "network"],
])("a trace follows a call into %s and %s", async (relayIn, workerIn, kind) => {
  const { pass } = await traced(relayIn, workerIn);
  const round = [`1 front>relay ${kind} ok`, `2 relay>worker ${kind} ok`];
  expect(outline(await pass(2))).toEqual(["0 owner>front owner ok", ...round, ...round]);
});

test("calls are placed in time although the nodes' clocks differ", async () => {
  const { pass, simulation, events } = await traced("b", "c");
  await pass(1);
  const request = { instance: "front", procedure: "pass", with: { times: 1 } };
  const { trace } = await simulation.call(request);
  const assembled = (offsets: Record<string, number>) => {
    const buffer = new TraceBuffer();
    for (const event of events.toReversed()) {
      buffer.note({ ...event, micros: event.micros + (offsets[event.node] ?? 0) });
    }
    return buffer.find(trace).calls.map(({ startMicros }) => startMicros);
  };
  const [root, relay, worker] = assembled({});
  expect(assembled({ a: seconds(100), b: -seconds(7) })).toEqual([root, relay, worker]);
  expect(root).toBe(0);
  expect(relay).toBeCloseTo(20_000, -3);
  expect(worker).toBeGreaterThan(relay + 5000);
  expect(worker).toBeLessThan(relay + 26_000);
});

test("a crash shows in every call above it", async () => {
  const { pass } = await traced("b", "c");
  expect((await pass(0)).calls.map(({ outcome }) => outcome)).toEqual(Array(3).fill("crashed"));
});

test("the buffer keeps the latest traces, and the end of a long one", async () => {
  const { pass, buffer } = await traced("shared", "shared");
  const long = await pass(traceLimits.spans);
  expect(long.calls).toHaveLength(traceLimits.spans);
  expect(long.dropped).toBe(traceLimits.spans + 1);
  expect(long.calls.filter(({ depth }) => depth === 0)).toMatchObject([{ kind: "owner" }]);

  for (let count = 1; count < traceLimits.traces; count++) await pass(1);
  expect(buffer.find(long.id)).toEqual(long);
  const latest = await pass(1);
  expect(buffer.find(long.id)).toBeUndefined();
  expect(buffer.recent(Infinity)).toHaveLength(traceLimits.traces);
  expect(buffer.recent(1)).toEqual([latest]);
  expect(buffer.recent(0)).toEqual([]);
});
