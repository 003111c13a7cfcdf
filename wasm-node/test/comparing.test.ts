import { expect, test } from "vitest";
import {
  countPlacements,
  describePlacement,
  formatCost,
  objectionTo,
  placementsOf,
  rank,
} from "../src/comparing/index.ts";

const named = (...names) => names.map((name) => ({ name }));
const manifest = {
  nodes: named("a", "b", "c"),
  groups: [],
  instances: named("p", "q", "r", "s", "t").map((each) => ({ ...each, in: "a" })),
};

test("placements begin with the present one, and go by how many instances move", () => {
  const choice = { instances: ["p", "q"], places: ["b", "b"] };
  expect(placementsOf(choice, manifest).map(describePlacement)).toEqual([
    "p in a, q in a",
    "p in a, q in b",
    "p in b, q in a",
    "p in b, q in b",
  ]);
  expect(countPlacements(choice, manifest)).toBe(4);
});

test.each([
  [["p"], ["a"], "only the present placement"],
  [[], ["b"], "Choose a service"],
  [["p", "q", "r", "s", "t"], ["b", "c"], "243 placements, and the limit is 128"],
])("%j among %j is refused", (instances, places, reason) => {
  expect(objectionTo({ instances, places }, manifest)).toContain(reason);
});

function passed(place, { fast, slow, radioBytes, joules }) {
  const work = (computing) => ({ idle: 100, listening: 100, computing, sending: 1 });
  const trial = {
    requests: new Map([
      ["p.fast", { calls: 3, totalMicros: 3 * fast }],
      ["p.slow", { calls: 1, totalMicros: slow }],
    ]),
    figures: {
      radioBytes,
      bytes: { air: radioBytes, cable: 10 },
      energy: [
        { parts: work(joules), overtime: { joules: 0 }, batteryHours: 5 },
        { parts: work(50), overtime: { joules: 0 } },
      ],
    },
  };
  return { placement: place, verdict: "passed", trial };
}

const candidates = [
  { placement: "nowhere", verdict: "infeasible" },
  { placement: "wrong", verdict: "failed" },
  passed("far", { fast: 1, slow: 37, radioBytes: 0, joules: 3 }),
  passed("near", { fast: 2, slow: 2, radioBytes: 0, joules: 4 }),
  passed("aloft", { fast: 4, slow: 4, radioBytes: 7, joules: 2 }),
];

test("energy is the work of nodes on batteries, and latency the mean over all requests", () => {
  expect(rank(candidates, "latency").find(({ placement }) => placement === "far").costs).toEqual({
    latency: 10,
    radio: 0,
    traffic: 10,
    energy: 4,
  });
});

test.each([
  ["latency", undefined, "1 near, 2 aloft, 3 far"],
  ["latency", "p.fast", "1 far, 2 near, 3 aloft"],
  ["radio", undefined, "1 near, 1 far, 3 aloft"],
  ["energy", undefined, "1 aloft, 2 far, 3 near"],
])("by %s of %s the order is %s", (measure, request, order) => {
  const ranked = rank(candidates, measure, request);
  expect(ranked.map((each) => `${each.rank ?? "-"} ${each.placement}`).join(", ")).toBe(
    `${order}, - wrong, - nowhere`,
  );
});

test.each([
  ["latency", 0, "0 µs"],
  ["latency", 12_345, "12.3 ms"],
  ["latency", undefined, "-"],
  ["radio", 1536, "1.5 KiB"],
  ["energy", 0.0025, "2.5 mJ"],
])("%s of %s reads %s", (measure, cost, text) => {
  expect(formatCost(measure, cost)).toBe(text);
});
