import { describe, expect, test } from "vitest";
import {
  type Design,
  type Journal,
  newJournal,
  type Progress,
  progressOf,
  type Rollout,
  type RunOptions,
  readJournal,
  readRollout,
  runRollout,
} from "../src/index.ts";
import { designOf, field, placing, pretendRollout, row } from "./support/designs.ts";
import { allGaps } from "./support/gaps.ts";
import { identitiesAt, ModelFleet, SECOND } from "./support/model-fleet.ts";
import { pairOf } from "./support/pairs.ts";

const from = designOf(placing(row, "r in a > x", "x in b"));
/** Its waves are [b, c], [a] and [b]. `d` stands by. */
const move = await pretendRollout(from, designOf(placing(row, "r in a > x", "x in c")));
const stored = <T>(value: T) => JSON.parse(JSON.stringify(value));

function bench(rollout: Rollout = move, before: Design = from, seed = 1) {
  const fleet = new ModelFleet(before, rollout, seed);
  const first = newJournal("run", fleet.now());
  const run = (options: Partial<RunOptions> = {}) =>
    runRollout({ rollout, journal: first, fleet, save: async () => {}, ...options });
  const expectAt = (end: "before" | "after") => {
    expect(fleet.identities).toEqual(identitiesAt(rollout, end));
    expect([...fleet.gaps]).toEqual([]);
  };
  const on = (id: string, act: () => string | undefined) => {
    fleet.onObey = (order) => (`${order.node} ${order.id}` === id && act()) || undefined;
  };
  const seconds = () => (fleet.now() - first.startedAtMicros) / SECOND;
  return { fleet, first, run, expectAt, on, seconds };
}

test("a healthy rollout finishes, and shows each wave in turn", async () => {
  const { run, expectAt, fleet } = bench();
  const seen: Progress[] = [];
  expect(await run({ onProgress: (each) => seen.push(each) })).toMatchObject({ state: "finished" });
  expectAt("after");
  expect(fleet.orders.get("d").target.plan).toBe(move.bystanders[0].after.plan);
  expect([...new Set(seen.map(({ waves }) => waves[1].nodes[0].state))]).toEqual([
    "waiting",
    "working",
    "settling",
    "done",
  ]);
});

describe("every node is rolled back", () => {
  test("when one refuses its image", async () => {
    const { run, on, expectAt } = bench();
    on("a run/out/1", () => "Its hash is wrong.");
    const journal = await run();
    expect(journal).toMatchObject({
      state: "rolled-back",
      failure: { kind: "refused", reason: "a did not take its image. Its hash is wrong." },
      stranded: [],
    });
    expectAt("before");
    const states = progressOf(move, journal).waves.map(({ nodes }) =>
      nodes.map(({ state }) => state),
    );
    expect(states).toEqual([["undone", "undone"], ["failed"], ["waiting"]]);
  });

  test.each([
    ["c run/out/0", "c"],
    ["a run/out/1", "d"],
    ["b run/out/2", "c"],
  ])("when, after the order %s, a group crashes on %s", async (id, node) => {
    const { run, on, fleet, expectAt } = bench();
    on(id, () => fleet.crash(node, "x"));
    const reason = `The group x crashed on ${node}: it trapped.`;
    expect(await run()).toMatchObject({ state: "rolled-back", failure: { node, reason } });
    expectAt("before");
  });

  test("when a crash comes only in the last check", async () => {
    const { run, fleet, expectAt } = bench();
    const save = async ({ wave, state }: Journal) => {
      if (wave === 3 && state === "rolling-out") fleet.crash("c", "x");
    };
    expect(await run({ save })).toMatchObject({ state: "rolled-back", failedInWave: 3 });
    expectAt("before");
  });

  test.each([
    [{ isUp: false }, "c did not start all of its groups within 60s."],
    [{ heardAtMicros: 0 }, "c was not heard again within 60s."],
    [{ identity: "another" }, "c did not announce its new image within 60s."],
    [{ order: undefined }, "c did not take up its order within 60s."],
  ])("when one reports %o", async (flaw, reason) => {
    const { run, fleet, expectAt } = bench();
    fleet.amend = (node, report) =>
      node === "c" && report.order?.id === "run/out/0" ? { ...report, ...flaw } : report;
    expect(await run()).toMatchObject({ failure: { kind: "timeout", reason }, failedInWave: 0 });
    expectAt("before");
  });

  test("when the new place goes silent, before the old one stops", async () => {
    const { run, on, fleet } = bench();
    on("a run/out/1", () => void fleet.unreachable.add("c"));
    expect(await run()).toMatchObject({ failure: { node: "c" }, failedInWave: 1, stranded: ["c"] });
  });

  test("when the fleet cannot pass an order on", async () => {
    const { run, fleet, expectAt } = bench();
    const tell = fleet.tell.bind(fleet);
    fleet.tell = (order) =>
      order.id === "run/out/1" ? Promise.reject(new Error("No room.")) : tell(order);
    expect((await run()).failure.reason).toBe("a could not be given its order. No room.");
    expectAt("before");
  });

  test("in a safe order, from any point of generated rollouts", async () => {
    const flashable = ["h0", "h1", "h2", "h3", "h4", "h5"];
    let runs = 0;
    for (let seed = 0; seed < 20; seed++) {
      const [before, after] = pairOf(seed);
      const rollout = await pretendRollout(before, after, { flashable });
      if (allGaps(before, rollout).length > 0) continue;
      for (const point of rollout.waves.flatMap(({ moves }) => moves).keys()) {
        const { run, fleet, expectAt } = bench(rollout, before, point);
        const cancel = new AbortController();
        let obeyed = 0;
        fleet.onObey = () => void (obeyed++ === point && cancel.abort());
        const journal = await run({ cancel: cancel.signal });
        expect(journal, `seed ${seed}`).toMatchObject({
          failure: { kind: "cancelled" },
          stranded: [],
        });
        expectAt("before");
        runs++;
      }
    }
    expect(runs).toBeGreaterThan(40);
  });
});

test("an unreachable node holds up no rollback, and returns to the old release when it is back", async () => {
  const { run, fleet, on, seconds } = bench();
  on("b run/out/2", () => {
    fleet.unreachable.add("a");
    fleet.crash("c", "x");
  });
  expect(await run()).toMatchObject({ state: "rolled-back", stranded: ["a"] });
  expect(seconds()).toBeLessThan(40);
  const old = identitiesAt(move, "before");
  expect(["a", "b", "c"].filter((node) => fleet.identities.get(node) !== old.get(node))).toEqual([
    "a",
  ]);
  fleet.unreachable.clear();
  await fleet.wait(5 * SECOND);
  expect(fleet.identities).toEqual(old);
});

describe("a group that was crashing already", () => {
  const manifest = placing(row, "r in a > x", "x in b");
  const cure = () =>
    pretendRollout(from, designOf(manifest, { "services/probe/probe.cpp": "int cured;" }));

  test.each([
    [true, "finished"],
    [false, "rolled-back"],
  ])("is cured: %s, so the rollout is %s", async (isCured, state) => {
    const rollout = await cure();
    const { run, fleet } = bench(rollout);
    const old = fleet.identities.get("b");
    fleet.amend = (node, report) => {
      if (node === "b" && (report.identity === old || !isCured)) fleet.crash("b", "x");
      return report;
    };
    await fleet.wait(SECOND);
    await fleet.wait(SECOND);
    expect(await run({ journal: newJournal("run", fleet.now()) })).toMatchObject({ state });
  });
});

describe("a board", () => {
  const [near, far] = ["near", "far"].map((home) => designOf(placing(field, `x in ${home}`)));

  test.each([
    ["goes on", (minutes: number) => minutes * 1000, undefined],
    ["stalls", (minutes: number) => Math.min(minutes, 2) * 1000, "took no more of its image"],
    [
      "goes round in circles",
      (minutes: number) => (minutes % 2) * 1000,
      "took no more of its image",
    ],
  ])("whose transfer of 20 minutes %s", async (_, sentAfter, complaint) => {
    const { run, fleet, seconds } = bench(await pretendRollout(near, far), near);
    fleet.delayOf = ({ id, node }) => (node === "far" && id.includes("out") ? 1200 * SECOND : 0);
    fleet.amend = (__, report) => ({
      ...report,
      transfer: { sent: sentAfter(Math.floor(seconds() / 60)), total: 20_000 },
    });
    const sent = new Set<number>();
    const onProgress = ({ waves }: Progress) => sent.add(waves[0].nodes[0].transfer?.sent);
    const { failure } = await run({ onProgress });
    expect(failure?.reason).toBe(complaint && `far ${complaint} within 180s.`);
    expect(sent).toContain(1000);
  });
});

test("a node that sleeps for an hour is waited for", async () => {
  const site = field.replace("[air], updates", "[air], sleep: { every: 1h, awake: 1s }, updates");
  const [before, after] = ["near", "far"].map((home) => designOf(placing(site, `x in ${home}`)));
  const { run, fleet } = bench(await pretendRollout(before, after), before);
  fleet.delayOf = ({ node }) => (node === "far" ? 7200 * SECOND : 0);
  expect(await run({ limits: { pollMicros: 60 * SECOND } })).toMatchObject({ state: "finished" });
});

describe.each([
  ["finished", "after"],
  ["rolled-back", "before"],
] as const)("a rollout that is interrupted and resumed is still %s", (state, end) => {
  test.each(["before", "after"])(
    "when it is killed just %s any write of its journal",
    async (when) => {
      let kills = 0;
      for (let fatal = 0; kills === fatal; fatal++) {
        const { run, fleet, on, first, expectAt } = bench(move, from, fatal);
        if (state === "rolled-back") on("b run/out/2", () => fleet.crash("c", "x"));
        let [onDisk, writes] = [stored(first), 0];
        const save = async (journal: Journal) => {
          const isFatal = writes++ === fatal;
          if (!isFatal || when === "after") onDisk = stored(journal);
          if (isFatal) throw new Error("killed");
        };
        await run({ save }).catch((error) => {
          expect(error.message).toBe("killed");
          kills++;
        });
        // The nodes go on with what they were told, for longer than any limit.
        await fleet.wait(600 * SECOND);
        const resumed = { rollout: readRollout(stored(move)), journal: readJournal(onDisk), save };
        expect(await run(resumed)).toMatchObject({ state, stranded: [] });
        expectAt(end);
      }
      expect(kills).toBe(state === "finished" ? 5 : 7);
    },
  );

  test("when it is halted at any look at the fleet", async () => {
    let halts = 0;
    for (let looks = 1; looks < 70; looks += 3) {
      const { run, fleet, on, first, expectAt } = bench(move, from, looks);
      if (state === "rolled-back") on("b run/out/2", () => fleet.crash("c", "x"));
      const halt = new AbortController();
      let [journal, left] = [first, looks];
      fleet.amend = (node, report) => {
        if (node === "a" && --left === 0) halt.abort();
        return report;
      };
      const save = async (next: Journal) => {
        journal = next;
      };
      await run({ save, halt: halt.signal }).catch((error) => {
        expect(error).toBe(halt.signal.reason);
        halts++;
      });
      expect(await run({ journal })).toMatchObject({ state });
      expectAt(end);
    }
    expect(halts).toBeGreaterThan(15);
  });
});

test("a rollout that is killed once the fleet is settled on the new release still finishes", async () => {
  const { fleet, first, run, expectAt } = bench();
  let journal = first;
  const save = async (next: Journal) => {
    if (next.state === "finished") {
      for (const order of fleet.orders.values()) await fleet.tell({ ...order, id: "release 2" });
      throw new Error("killed");
    }
    journal = next;
  };
  await expect(run({ save })).rejects.toThrow("killed");
  await fleet.wait(5 * SECOND);
  expect(await run({ journal })).toMatchObject({ state: "finished" });
  expectAt("after");
});

test("what is stored is refused if it is newer or damaged", async () => {
  const journal = newJournal("run", 0);
  expect(() => readJournal({ ...journal, format: 2 })).toThrow("has format 2");
  expect(() => readJournal({ ...journal, wave: -1 })).toThrow("damaged at wave");
  expect(() => readRollout({ ...move, format: 2 })).toThrow("has format 2");
  expect(() => readRollout({ ...move, waves: [{ stage: "start", moves: [{}] }] })).toThrow(
    "damaged",
  );
  expect(() => readRollout(null)).toThrow("The rollout is damaged.");
  await expect(bench().run({ journal: { ...journal, wave: 9 } })).rejects.toThrow(
    "not of this rollout",
  );
});
