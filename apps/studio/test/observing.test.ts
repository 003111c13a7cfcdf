import { type BurstRecord, recordLimit, type Transmission } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import { planOf, readProject } from "../../../kernel/test/support/projects.ts";
import { everything, matcherOf } from "../src/observe/filter.ts";
import { historySeconds } from "../src/observe/history.ts";
import { Observer } from "../src/observe/observer.ts";
import { Capture, captureLimits } from "../src/observe/packets/capture.ts";
import { passageLimit } from "../src/observe/passages.ts";
import { rowLimit } from "../src/observe/timeline/layout.ts";
import { ticksOf, zoomed } from "../src/observe/timeline/window.ts";
import { Reporting } from "../src/run/worker/reporting.ts";
import { linesPerReport, type Report } from "../src/run/worker/reports.ts";

const plan = planOf(readProject(new URL("../../../examples/greenhouse", import.meta.url)));
const workOf = () => ({ onMicros: 0, instructions: 0 });
const observerAt = (now: number) => new Observer(plan, { now: () => now, workOf });

const sample = {
  ...{ node: "tab", client: "thermostat", server: "probe", procedure: "sample" },
  kind: "network",
} as const;

function noteCall(observer: Observer, span: number, start: number, took: number, outcome = "ok") {
  const call = { ...sample, trace: span, span };
  observer.note({ ...call, type: "call", micros: start });
  const end = { micros: start + took, durationMicros: took, outcome };
  observer.note({ ...call, ...end, type: "span", parent: 0 });
}

function noteRequest(observer: Observer, micros: number, { round = 0, ...rest } = {}) {
  const head = { kind: "request", exchange: "1", round, fragment: 0 } as const;
  const hop = { from: "tab", network: "web", to: "hub", frames: 1, bytes: 50, lost: false };
  observer.noteTransmission({ micros, head, ...hop, ...rest });
}

function barsOf(observer: Observer, filter = {}, window = "all") {
  const { lanes } = observer.answers.timeline({
    window,
    filter: { text: "", troubleOnly: false, ...filter },
    pixels: 800,
    rows: { first: 0, count: 20 },
  });
  return lanes.flatMap(({ bars }) => bars);
}

test.each([
  ["", true],
  ["BED east", true],
  ["east west", false],
  ["east -bed", false],
  ["-3", true],
  ["(.*", false],
])("the filter '%s' gives %s", (filter, matches) => {
  expect(matcherOf(filter)(() => "the east bed is at -3")).toBe(matches);
});

test("a zoom keeps its anchor, and a close view counts from its first tick", () => {
  expect(zoomed({ from: 0, to: 1000 }, 2, 0.2)).toEqual({ from: 100, to: 600 });
  const ticks = ticksOf({ from: 12_399_000, to: 12_425_000 }, 300);
  expect(ticks.map(({ text }) => text)).toEqual(["12.40 s", "+10 ms", "+20 ms"]);
});

test("a wait on a device in which nothing happened is no trouble, and no latency", () => {
  const observer = observerAt(6e6);
  noteCall(observer, 1, 0, 1000);
  const wait = { ...sample, server: "shed.button", procedure: "wait_for_press", trace: 2, span: 2 };
  observer.note({ ...wait, type: "call", micros: 0 });
  const end = { micros: 5e6, durationMicros: 5e6, outcome: "timeout" } as const;
  observer.note({ ...wait, ...end, type: "span", parent: 0 });

  expect(barsOf(observer, { troubleOnly: true })).toEqual([]);
  expect(barsOf(observer).map(({ tone }) => tone)).toEqual(["idle", "network"]);
  const latencyOf = (procedure: string) =>
    observer.answers.plots({ procedure, network: everything }).latency[5]?.worstMicros;
  expect(latencyOf(everything)).toBeUndefined();
  expect(latencyOf("shed.button.wait_for_press")).toBe(5e6);
});

test("a loss and its retry show in the timeline, in the plot and on the canvas", () => {
  const observer = observerAt(1e6);
  noteCall(observer, 1, 0, 1000);
  noteRequest(observer, 100_000, { lost: true });
  noteRequest(observer, 200_000, { round: 1 });
  noteCall(observer, 2, 300_000, 5000, "timeout");

  expect(barsOf(observer, { troubleOnly: true }).map(({ text }) => text)).toEqual([
    "thermostat → probe.sample(…) → timeout",
    "lost: request",
    "request sent again",
  ]);
  const { latency, traffic } = observer.answers.plots({ procedure: everything, network: "web" });
  expect(latency[0]).toEqual({ calls: 2, errors: 1, totalMicros: 6000, worstMicros: 5000 });
  expect(traffic[0]).toEqual({ bytes: 100, lostBytes: 50, retriedBytes: 50 });
  expect(observer.passages.take()).toMatchObject([
    { client: "thermostat", slot: "sensor" },
    { fate: "lost", turn: 0 },
    { fate: "retried", turn: 1 },
  ]);
});

test("after an hour of calls the page gets a screenful, in which one error still shows", () => {
  const calls = 2 * recordLimit;
  const hour = 3600e6;
  const observer = observerAt(hour);
  for (let span = 1; span <= calls; span++) {
    noteCall(observer, span, (span * hour) / calls - 900, 900, span === calls - 99 ? "busy" : "ok");
  }
  const bars = barsOf(observer);
  expect(bars.length).toBeLessThan(40);
  expect(bars.filter(({ tone }) => tone === "failed")).toHaveLength(1);
  expect(barsOf(observer, { text: "busy" }, "latest")).toMatchObject([{ count: 1 }]);
  const plots = observer.answers.plots({ procedure: "probe.sample", network: everything });
  expect(plots.seconds).toHaveLength(historySeconds + 1);
});

test("the view follows a larger trace until it is old", () => {
  const observer = observerAt(10e6);
  const shown = () => barsOf(observer, {}, "latest").map(({ trace }) => trace);
  noteCall(observer, 1, 0, 1000);
  observer.note({ ...sample, type: "call", trace: 1, span: 2, micros: 0 });
  observer.note({ node: "tab", type: "booted", identity: "", micros: 1000 });
  noteCall(observer, 3, 1e6, 10);
  expect(shown()).toContain(1);
  noteCall(observer, 4, 5e6, 10);
  expect(shown()).toEqual([4]);
});

test("calls that overlap take a few rows, and each is in a bar", () => {
  const observer = observerAt(1e6);
  for (let span = 1; span <= 100; span++) noteCall(observer, span, span, 500_000);
  const counts = barsOf(observer).map(({ count }) => count);
  expect(counts).toEqual([...Array(rowLimit - 1).fill(1), 100 - (rowLimit - 1)]);
});

test("a busy mesh sends the canvas few packets, and a loss is among them", () => {
  const observer = observerAt(0);
  for (let node = 0; node < 100; node++) noteRequest(observer, 0, { from: `n${node}` });
  noteRequest(observer, 0, { lost: true });
  const passages = observer.passages.take();
  expect(passages).toHaveLength(passageLimit + 1);
  expect(passages.at(-1)).toMatchObject({ fate: "lost" });
});

test("the oldest packets go, past a count or a size", () => {
  const capture = new Capture();
  const note = (size: number, kind = "request") => {
    const sent = { from: "a", network: "n", to: "b", head: { kind }, frame: new Uint8Array(size) };
    capture.note(sent as Transmission, { id: size } as BurstRecord);
  };
  for (let count = 0; count <= captureLimits.packets; count++) note(60);
  expect([capture.find({ id: 1 }), capture.find({ burst: 60 }).id]).toEqual([undefined, 2]);
  expect(capture.list("")).toHaveLength(captureLimits.listed);
  note(captureLimits.bytes - 60, "reply");
  expect(capture.list("").map(({ kind }) => kind)).toEqual(["request", "reply"]);
  expect(capture.list("-reply")).toHaveLength(1);
});

test("a flood of lines hides no crash, and going back in time forgets all", async () => {
  const reports: Report[] = [];
  const reporting = new Reporting(
    (report) => void reports.push(report),
    () => undefined,
  );
  onTestFinished(() => reporting.end());
  const { onEvent } = reporting.watchSimulation(plan, workOf);
  const at = { node: "shed", micros: 5 };
  onEvent({ ...at, type: "crashed", group: "drivers", fault: "trap", reason: "trapped" });
  for (let line = 0; line < 2 * linesPerReport; line++) {
    onEvent({ ...at, type: "log", instance: "probe", text: `${line}` });
  }
  await reporting.report();
  expect(reports[0].events).toHaveLength(linesPerReport);
  expect(reports[0].events[0].type).toBe("crashed");
  expect(reports[0].skipped).toBe(linesPerReport + 1);
  expect(barsOf(reporting.observer)).toHaveLength(1);

  reporting.reset();
  await reporting.report();
  expect(reports[1]).toMatchObject({ isFirst: true, events: [], skipped: 0 });
  expect(barsOf(reporting.observer)).toEqual([]);
});
