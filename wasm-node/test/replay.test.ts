import { mint, revocationOf } from "@ambience/caplets";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { loadScenario, writeScenario } from "@ambience/manifest-model";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { planOf, simulate, wasmImagesOf } from "../../kernel/test/support/projects.ts";
import { placed, seconds } from "../../kernel/test/support/trial.ts";
import {
  type Action,
  isBreakpoint,
  MemoryPool,
  Player,
  recordedSteps,
  runScenario,
  type SentFrame,
  Simulation,
} from "../src/index.ts";
import { maxJournalEntries } from "../src/simulation/journal.ts";

const files = placed("far", { faults: "loss: 0.1, jitter: 3ms, duplicate: 0.1" });
const plan = planOf(files);
let built: ReturnType<typeof wasmImagesOf> | undefined;

/** Options whose listeners write down every event and frame. */
async function observed(seed = 7, memories = new MemoryPool()) {
  built ??= wasmImagesOf(files);
  const heard: string[] = [];
  const note = (what: object) => heard.push(JSON.stringify(what));
  const options = { plan, images: await built, seed, memories, onEvent: note, onFrame: note };
  return { heard, options };
}

async function start(seed?: number, memories?: MemoryPool) {
  const { heard, options } = await observed(seed, memories);
  return { heard, player: await Player.start(options) };
}

function call(target: string, values = {}): Action {
  const [instance, procedure] = target.split(".");
  return { type: "call", instance, procedure, with: values };
}

const actions: Action[] = [
  call("front.count"),
  call("front.nap", { ms: 300 }),
  call("front.shout", { text: 'a: "b" # c' }),
  call("front.annotate"),
  call("worker.reverse", { data: [1, 2, 3] }),
  call("worker.fail", { how: "divide" }),
  { type: "cut", network: "first" },
  { type: "heal", network: "first" },
  { type: "degrade", network: "second", conditions: { latencyMicros: 40_001, loss: 1 / 3 } },
  { type: "cut", network: "first", at: "near" },
  { type: "degrade", network: "first", at: "near", conditions: { duplicate: 1 } },
  { type: "crash", group: "worker" },
  { type: "crash", group: "shared" },
  { type: "restart", node: "far" },
  { type: "power-off", node: "far" },
  { type: "power-on", node: "far" },
];

type Session = [pauseMicros: number, action: Action][];
const pauses = fc.oneof(fc.constant(0), fc.nat(2000), fc.nat(400_000));
const sessions = fc.array(fc.tuple(pauses, fc.constantFrom(...actions)), {
  minLength: 6,
  maxLength: 14,
});
const everything: Session = actions.map((action) => [150_000, action]);
const runs = { seed: 1, numRuns: 12, examples: [[everything]] };

/** As a user would, with the metrics on show. */
function play(player: Player, session: Session) {
  for (const [pauseMicros, action] of session) {
    player.advance(player.micros + pauseMicros);
    player.simulation.metricsNow();
    void player.act(action);
  }
  player.advance(player.micros + seconds(6));
}

test("going back replays every event, frame and answer, wherever the run had paused", async () => {
  const property = fc.asyncProperty(sessions, async (session) => {
    const { player, heard } = await start();
    play(player, session);
    const stateOf = () => [heard.splice(0), player.simulation.metricsNow(), player.journal.done];
    const first = structuredClone(stateOf());
    player.rewind();
    player.advance(player.horizonMicros);
    expect(stateOf()).toEqual(first);
  });
  await fc.assert(property, runs);
});

test("calls with a token, its revocation and frames sent by hand replay too, but are no scenario", async () => {
  const { heard, options } = await observed();
  const frames: SentFrame[] = [];
  const player = await Player.start({ ...options, onFrame: (frame) => frames.push(frame) });
  const token = mint(player.simulation.keyring, "front", { allow: ["count"] });
  const calling = (procedure: string): Action => {
    return { type: "token call", instance: "front", procedure, with: {}, token };
  };
  play(player, [[seconds(7), calling("count")]]);
  const sent = frames.findLast(({ from, lost }) => from === "middle" && !lost);
  const altered = sent.bytes.with(-1, sent.bytes.at(-1) ^ 1);
  play(player, [
    [0, calling("annotate")],
    [1000, { type: "revoke", instance: "front", id: revocationOf(token) }],
    [1000, calling("count")],
    [1000, { ...sent, type: "frame" }],
    [1000, { ...sent, type: "frame", bytes: altered }],
  ]);
  expect(
    player.journal.done.map(
      ({ outcome, judgements }) => outcome?.refusal?.name ?? outcome?.ok ?? judgements?.[0].verdict,
    ),
  ).toEqual([true, "procedure", undefined, "revoked", "replayed", "forged"]);

  const stateOf = () => structuredClone([heard.splice(0), frames.splice(0), player.journal.done]);
  const first = stateOf();
  player.rewind();
  player.advance(player.horizonMicros);
  expect(stateOf()).toEqual(first);
  expect(() => recordedSteps(player, plan)).toThrow("Go back to before 7 s");
});

test("the journal, saved as a scenario, passes and is the same run", async () => {
  const property = fc.asyncProperty(sessions, async (session) => {
    const { player, heard } = await start();
    play(player, session);
    const steps = recordedSteps(player, plan);
    const text = writeScenario({ deployment: "deployment.yaml", on: "sim", seed: 7, steps });
    const { scenario, diagnostics } = loadScenario("tests/saved.yaml", text, plan);
    expect(diagnostics).toEqual([]);

    const again = await observed(scenario.seed);
    const simulation = await Simulation.start(again.options);
    expect(await runScenario(simulation, scenario)).toBeUndefined();
    await simulation.wait(player.micros - simulation.micros);
    expect(again.heard).toEqual(heard);
  });
  await fc.assert(property, runs);
});

test("the seed shows in a run, and the size of the pool does not", async () => {
  // A heap that grows, and strays that trap only if the memory is no larger than it was.
  const session: Session = [
    [0, call("worker.fail", { how: "hoard" })],
    [seconds(1), call("front.round_trip", { size: 3000 })],
    [0, call("worker.fail", { how: "recurse" })],
    ...everything,
  ];
  const heardWith = async (seed: number, memories: MemoryPool) => {
    const { player, heard } = await start(seed, memories);
    play(player, session);
    return [heard, player.simulation.metricsNow()];
  };
  const [ample, least] = [new MemoryPool(), new MemoryPool(2)];
  const expected = await heardWith(7, ample);
  expect(await heardWith(7, least)).toEqual(expected);
  expect(await heardWith(8, ample)).not.toEqual(expected);
  expect(ample.counts.evictions).toBe(0);
  expect(least.counts.evictions).toBeGreaterThan(100);
});

test("crashes, restarts, replays and a stop give their memories back", async () => {
  // Three kernels and two groups. One that was kept would have to be evicted.
  const memories = new MemoryPool(5);
  const { player } = await start(1, memories);
  play(player, everything);
  for (let round = 0; round < 5; round++) {
    player.rewind();
    player.advance(player.horizonMicros);
  }
  player.stop();
  play((await start(1, memories)).player, everything);
  expect(memories.counts.evictions).toBe(0);
});

test("the future is kept until something is done in the past", async () => {
  const { player } = await start();
  const types = () => player.journal.entries.map(({ action }) => action.type);
  void player.act({ type: "cut", network: "first" });
  player.act({ type: "heal", network: "first" }, seconds(2)).catch(() => {});
  player.advance(seconds(1.5));
  void player.act({ type: "power-off", node: "far" });
  player.rewind();
  player.advance(seconds(1));
  await expect(player.act(call("front.nap", { ms: -1 }))).rejects.toThrow("out of range");
  expect([types(), player.horizonMicros]).toEqual([["cut", "power-off", "heal"], seconds(1.5)]);

  void player.act({ type: "crash", group: "worker" });
  expect([types(), player.horizonMicros]).toEqual([["cut", "crash", "heal"], seconds(1)]);
});

test("a full journal refuses more, and an open call cannot be saved", async () => {
  const { player } = await start();
  void player.act(call("front.count"));
  expect(() => recordedSteps(player, plan)).toThrow("no answer yet");
  const cut: Action = { type: "cut", network: "first" };
  for (let count = 1; count < maxJournalEntries; count++) void player.act(cut);
  await expect(player.act(cut)).rejects.toThrow("Restart it");
});

test.each([
  [
    { calls: "any", errors: false },
    { type: "request", server: "front" },
  ],
  [
    { calls: ["worker.refuse"], errors: false },
    { type: "call", client: "front", server: "worker" },
  ],
  [
    { calls: [], errors: true },
    { type: "span", server: "worker", outcome: "denied" },
  ],
  [{ calls: ["worker.count"], errors: false }, undefined],
])("the breakpoints %j stop at %j", async (breakpoints, expected) => {
  const { player } = await start();
  player.stopsAt = (happening) => isBreakpoint(breakpoints, happening);
  void player.act(call("front.refuse"));
  player.advance(seconds(6));
  expect(player.stoppedBy).toEqual(expected && expect.objectContaining(expected));
  expect(player.micros).toBe(player.stoppedBy?.micros ?? seconds(6));
});

test.each([
  ["door.motion", "timeout", false],
  ["door.motion", "crashed", true],
  ["porter", "timeout", true],
])("a wait on %s that ends in %s is an error to pause on: %s", (server, outcome, pauses) => {
  const span = { type: "span", server, procedure: "wait_for_motion", outcome };
  expect(isBreakpoint({ calls: [], errors: true }, span)).toBe(pauses);
});

describe("a scenario's faults", () => {
  const quiet = placed("far");
  async function failureOf(...steps: string[]) {
    const text = `steps:\n${steps.map((step) => `  - { ${step} }\n`).join("")}`;
    const { scenario } = loadScenario("tests/trial.yaml", text, planOf(quiet));
    const failure = await runScenario((await simulate(quiet)).simulation, scenario);
    return failure && formatDiagnostic(failure);
  }

  test("take effect", async () => {
    const failure = await failureOf(
      "call: front.count, within: 100ms, expect: 1",
      "degrade: second, latency: 200ms",
      "call: front.count, within: 100ms, error: timeout",
      "heal: second",
      "cut: first, at: middle",
      "heal: first, at: near",
      "call: front.count, within: 100ms, error: timeout",
      "heal: first",
      "wait: 1s",
      "crash: worker",
      "call: front.count, within: 100ms, expect: 1",
      "call: worker.nap, with: { ms: 900 }, background: true, error: crashed",
      "wait: 10ms",
      "power-off: far",
      "wait: 1min",
      "call: worker.count, error: timeout",
      "call: front.count, error: timeout",
      "power-on: far",
      "call: worker.count, expect: 1",
    );
    expect(failure).toBeUndefined();
  });

  test("a call in the background is checked, even after the last step", async () => {
    const nap = "call: worker.nap, with: { ms: 900 }, background: true, error: crashed";
    expect(await failureOf(nap, "wait: 1ms")).toMatch(/:2:\d+: error: .* expected error crashed/);
  });
});
