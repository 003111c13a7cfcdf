import { applyEdits, loadProject, type ManifestEdit } from "@ambience/manifest-model";
import type { Design, Journal } from "@ambience/rollout";
import type { AgentStatus, FieldState, NodeStatus, RolloutStatus } from "@ambience/studio-api";
import { describe, expect, test } from "vitest";
import { previewOf } from "../../../packages/rollout/test/support/preview.ts";
import { cardsOf, metrics } from "../src/canvas/layout/cards.ts";
import { unhostedIn } from "../src/field/hosting.ts";
import { compare, likenessOf, standingOf } from "../src/field/standing.ts";
import {
  briefProgress,
  describeMethod,
  formatAge,
  formatPeriod,
  headlineOf,
} from "../src/field/wording.ts";
import { farm, filesOf, modelOf } from "./support/farm.ts";

const [second, minute, hour] = [1000, 60_000, 3_600_000];
const now = 1_000 * hour;

function designOf(edits: ManifestEdit[] = [], texts: Record<string, string> = {}): Design {
  const files = new Map([...filesOf(applyEdits(farm, edits)), ...Object.entries(texts)]);
  const { plan } = loadProject(files);
  if (!plan) throw new Error("The project has errors.");
  return { plan, files };
}

function statusOf(node: string, more: Partial<NodeStatus> = {}): NodeStatus {
  return {
    node,
    release: 2,
    identity: "ab",
    heardAt: now,
    health: "healthy",
    crashes: [],
    ...more,
  };
}

describe("a node, beside the drawing", () => {
  const field: FieldState = { now, problems: [], agents: [], releases: [], nodes: [], current: 2 };
  const recoded = { "services/probe/probe.cpp": "int more;" };
  const verdictsOf = (drawn: Design) =>
    Object.fromEntries([...compare(designOf(), drawn)].map(([node, it]) => [node, it.verdict]));

  test("is as drawn whatever the comments, the layout and the tests say", () => {
    const texts = {
      "deployment.yaml": `# Hello\n${farm}`,
      "layout.json": "{}",
      "tests/a.yaml": "",
    };
    expect(Object.values(verdictsOf(designOf([], texts)))).toEqual(Array(3).fill("as drawn"));
  });

  test("differs only where edited code runs", () => {
    const verdicts = verdictsOf(designOf([], recoded));
    expect(verdicts).toEqual({ shed: "differs", hub: "as drawn", tab: "as drawn" });
  });

  test("differs at both ends of a move, and is not drawn once it is removed", () => {
    const move: ManifestEdit = { type: "move-instance", instance: "thermostat", in: "hub" };
    expect(verdictsOf(designOf([move]))).toMatchObject({ hub: "differs", tab: "differs" });
    const removal: ManifestEdit = { type: "remove", kind: "node", name: "tab" };
    expect(verdictsOf(designOf([move, removal])).tab).toBe("not drawn");
  });

  test("is compared by the release that it runs, which need not be the current one", () => {
    const drawn = designOf([], recoded);
    const comparisons = new Map([
      [1, compare(designOf(), drawn)],
      [2, compare(drawn, drawn)],
    ]);
    const verdictOn = (more: Partial<NodeStatus>) =>
      likenessOf(field, statusOf("shed", more), comparisons).verdict;
    expect(verdictOn({ release: 2 })).toBe("as drawn");
    expect(verdictOn({ release: 1 })).toBe("differs");
    expect(verdictOn({ release: undefined })).toBe("differs");
    expect(verdictOn({ stage: "switch" })).toBe("differs");
    expect(verdictOn({ health: "by-hand" })).toBe("differs");
  });

  test("is never called as drawn when nothing is known of it, or the drawing has errors", () => {
    const comparisons = new Map([[2, compare(designOf(), designOf())]]);
    const unheard = statusOf("shed", { release: undefined, identity: undefined, health: "silent" });
    expect(likenessOf(field, unheard, comparisons).verdict).toBe("unchecked");
    expect(likenessOf(field, statusOf("shed"), new Map()).verdict).toBe("unchecked");
    expect(likenessOf(field, undefined, comparisons).verdict).toBe("differs");
  });
});

describe("a card", () => {
  const says = (more: Partial<NodeStatus>, circumstances = {}) => {
    const standing = standingOf(statusOf("shed", more), { now, isWatched: true, ...circumstances });
    return [standing.runs, standing.news, standing.condition];
  };
  const silent = { health: "silent", heardAt: now - 15 * minute } as const;
  const unheard = { release: undefined, identity: undefined, heardAt: undefined };

  test.each<[Partial<NodeStatus>, (string | undefined)[]]>([
    [{}, ["Release 2", "just now", "well"]],
    [silent, ["Release 2", "15 min ago", "doubtful"]],
    [{ health: "failing" }, ["Release 2", "failing", "failing"]],
    [{ health: "changing", stage: "start" }, ["To release 2", "updating", "changing"]],
    [
      { health: "changing", transfer: { sent: 999, total: 1000 } },
      ["Release 2", "99% sent", "changing"],
    ],
    [{ release: undefined }, ["Other image", "just now", "well"]],
    [{ ...unheard, health: "by-hand" }, ["Not heard", "flash it", "doubtful"]],
    [{ ...unheard, health: "unwatched" }, ["Not watched", undefined, "unknown"]],
  ])("of %j says %j", (status, words) => expect(says(status)).toEqual(words));

  test("takes a sleeper's long silence calmly, until the hub misses it", () => {
    const { heardAt } = silent;
    expect(says({ heardAt }, { sleeps: true })).toEqual(["Release 2", "15 min ago", "asleep"]);
    expect(says(silent, { sleeps: true })[2]).toBe("doubtful");
  });

  test("vouches for nothing, and blames no node, while the hub is away", () => {
    const away = { isWatched: false, now: now + 2 * hour };
    expect(says({}, away)).toEqual(["Release 2", "2 h ago", "unknown"]);
    expect(says(silent, away)[2]).toBe("unknown");
  });

  test("grows by a row only in a deployed project, and its boxes stay put", () => {
    const { manifest, services } = modelOf();
    const grown = cardsOf(manifest, services).map((card) => {
      return { ...card, hasFieldRow: true, height: card.height + metrics.fieldRow };
    });
    expect(cardsOf(manifest, services, true)).toEqual(grown);
  });
});

test("ages round down, and a clock that is ahead gives none from the future", () => {
  const ages = [-minute, 19 * second, 59 * second, minute, hour - 1, 47 * hour, 72 * hour];
  expect(ages.map(formatAge)).toEqual([
    ...["just now", "just now", "50 s ago", "1 min ago"],
    ...["59 min ago", "47 h ago", "3 days ago"],
  ]);
  expect([250, 90 * second, 150 * second, 6 * hour].map(formatPeriod)).toEqual([
    ...["0.25 s", "90 s", "2.5 min", "6 h"],
  ]);
});

test("only a process or a VM needs a host, and only until an agent has it", () => {
  const needs = (agents: AgentStatus[]) =>
    unhostedIn(modelOf().manifest, agents).map(({ name, needsHost }) => `${name} ${needsHost}`);
  expect(needs([])).toEqual(["hub true", "shed false", "tab false"]);
  const agent = { id: "pi", nodes: ["hub", "tab"], enrolledAt: now, isAway: true };
  expect(needs([agent])).toEqual(["shed false"]);
});

test("a preview names the groups that change, and the board that needs a cable", () => {
  const move: ManifestEdit = { type: "move-instance", instance: "probe", in: "hub" };
  const { nodes } = previewOf(designOf(), designOf([move]), { unattended: [] });
  expect(Object.fromEntries(nodes.map((it) => [it.node, describeMethod(it, undefined)]))).toEqual({
    hub: "Only the group probe. The rest keeps running",
    shed: "Flash it by hand",
    tab: "Its table only. Every service keeps running",
  });
});

describe("a rollout's headline", () => {
  function rolloutOf(more: Partial<Journal>, from: number | undefined): RolloutStatus {
    const start = { format: 1, id: "r", wave: 0, startedAtMicros: 0 } as const;
    const journal: Journal = { ...start, state: "rolling-out", stranded: [], ...more };
    const waves = (["start", "switch"] as const).map((stage) => ({ stage, nodes: [] }));
    const changes = { instances: [], links: [], nodes: [] };
    const preview = { changes, nodes: [], notices: [], waves: [] };
    return { from, to: 3, preview, progress: { journal, waves } };
  }
  const crashed = { state: "rolled-back", failure: { kind: "crashed", reason: "" } } as const;
  const cancelled = { state: "rolling-back", failure: { kind: "cancelled", reason: "" } } as const;

  test.each<[Partial<Journal>, number | undefined, string]>([
    [{ wave: 1 }, 2, "Rolling out release 3: wave 2 of 2."],
    [{ wave: 2 }, 2, "Rolling out release 3: a last check of every node."],
    [{ state: "finished" }, 2, "Release 3 is deployed."],
    [cancelled, 2, "Release 3 was cancelled. Rolling back to release 2."],
    [crashed, 2, "Release 3 failed, and was rolled back to release 2."],
    [crashed, undefined, "Release 3 failed, and its nodes were stopped."],
    [
      { ...crashed, stranded: ["shed"] },
      2,
      "Release 3 failed, and was rolled back to release 2, but for 1 node.",
    ],
  ])("of %j from %j", (journal, from, headline) => {
    expect(headlineOf(rolloutOf(journal, from))).toBe(headline);
  });

  test("is a word or two on the button", () => {
    const briefs = [{}, { wave: 2 }, cancelled].map((each) => briefProgress(rolloutOf(each, 2)));
    expect(briefs).toEqual(["wave 1/2", "checking", "rolling back"]);
  });
});
