import { describe, expect, test } from "vitest";
import { planOf } from "../../../kernel/test/support/projects.ts";
import { changesBetween, type Design, describeDifference } from "../src/index.ts";
import { designOf, field, placing, row } from "./support/designs.ts";
import { edits, everyPlatform } from "./support/edits.ts";
import { previewOf } from "./support/preview.ts";

test("each way in which an instance or a link can change is told", () => {
  const site = `${row}groups: { g: { node: a } }\n`;
  const from = designOf(
    placing(site, "gone in a", "x in a", "y in a", "z in d", "r in b > x", "m in b > x y"),
  );
  const manifest = placing(
    site,
    "new in c",
    "x in b",
    "y in g",
    "z in d",
    "r in b > y",
    "m in b > x y",
  )
    .replace("z: { service: probe,", "z: { service: probe, config: { gain: 2 },")
    .replace("networks: [cd]", "networks: [bc]");
  const changes = changesBetween(from, designOf(manifest, { "services/mixer/more.cpp": "" }));
  expect(changes.instances).toEqual([
    { instance: "gone", from: "a", kinds: ["removed"] },
    { instance: "m", from: "b", to: "b", kinds: ["recoded"] },
    { instance: "new", to: "c", kinds: ["added"] },
    { instance: "r", from: "b", to: "b", kinds: ["rewired"] },
    { instance: "x", from: "a", to: "b", kinds: ["moved"] },
    { instance: "y", from: "a", to: "a", kinds: ["regrouped"] },
    { instance: "z", from: "d", to: "d", kinds: ["reconfigured"] },
  ]);
  expect(changes.links).toEqual([
    { node: "d", network: "bc", kind: "added" },
    { node: "d", network: "cd", kind: "removed" },
  ]);
  expect(describeDifference(changes.nodes[1])).toBe(
    "b differs from the drawing in its services and wires.",
  );
});

test.each(edits)("the nodes that differ after $title", ({ apply, differing }) => {
  const files = apply(everyPlatform.files);
  const { nodes } = changesBetween(everyPlatform, { files, plan: planOf(files) });
  expect(nodes.flatMap(({ node, status }) => (status === "same" ? [] : node))).toEqual(differing);
});

test("a release that has been through JSON is the same", () => {
  const stored = {
    files: new Map(everyPlatform.files),
    plan: JSON.parse(JSON.stringify(everyPlatform.plan)),
  };
  expect(previewOf(stored, everyPlatform)).toMatchObject({ notices: [], waves: [] });
});

describe("the preview", () => {
  const sentencesOf = (from: Design | undefined, to: Design) =>
    previewOf(from, to).notices.map(({ kind, text }) => `${kind}: ${text}`);

  test("says what state a move loses, and who else restarts", () => {
    const site = `${row.replace("d: { platform: nodejs", "d: { platform: x86-64-vm")}groups: { g: { node: a } }\n`;
    const withStore = (home: string) =>
      designOf(
        `${placing(site, "x in g", "y in d")}  kept: { service: key_value, in: ${home}, deps: { storage: local.storage } }\n`,
      );
    expect(sentencesOf(withStore("g"), withStore("d"))).toEqual([
      "change: a.storage is removed from a.",
      "change: d.storage is added on d.",
      "change: kept moves from a to d.",
      "fresh-state: kept starts with fresh state on d: nothing that it holds in memory on a moves with it. Its stored data stays on a.",
      "restart: x restarts on a, with fresh state, as the group g changes.",
      "restart: d restarts, as it can take an image only whole, so y starts afresh.",
    ]);
  });

  test("names the nodes that cannot be updated from here, and what fails until they are", () => {
    const site = `format: 1
networks: { usb: { kind: serial }, web: { kind: websocket } }
nodes:
  shed: { platform: microbit-v2, networks: [usb] }
  hub: { platform: nodejs, networks: [usb, web] }
  tab: { platform: browser, networks: [web] }
`;
    const [from, to] = ["hub", "shed"].map((home) =>
      designOf(placing(site, "r in tab > x", `x in ${home}`)),
    );
    expect(sentencesOf(from, to).slice(-2)).toEqual([
      "by-hand: shed cannot be updated from here, as it has no 'updates'. Flash it by hand. Until then, calls from r to x fail.",
      "by-hand: tab cannot be updated from here, as it is a tab. Start it again there. Until then, calls from r to x fail.",
    ]);
    const ordered = (unattended?: string[]) =>
      new Set(previewOf(from, to, { unattended }).waves.flatMap(({ nodes }) => nodes));
    expect([ordered(), ordered([])]).toEqual([new Set(["hub"]), new Set(["hub", "tab"])]);
  });

  test("warns of a board's restart, a changed interface and a changed link", () => {
    const warnings = (from: Design, to: Design) =>
      previewOf(from, to).notices.flatMap(({ kind, text }) =>
        kind === "calls-may-fail" ? text : [],
      );
    const onBoard = placing(field, "r in hub > x", "x in far");
    expect(
      warnings(designOf(onBoard), designOf(onBoard, { "services/probe/probe.cpp": "int x;" })),
    ).toEqual(["Calls from r to x may fail while the board far restarts."]);
    const hosted = placing(row, "r in a > x", "x in b");
    const lidl = {
      "interfaces/farm.lidl": "namespace farm;\nservice sensor { sample() -> f32; }\n",
    };
    expect(warnings(designOf(hosted), designOf(hosted, lidl))).toEqual([
      "Calls from r to x may fail for a while, as the interface of x changes.",
    ]);
    const inClear = hosted.replace(
      "b: { platform: nodejs",
      "b: { security: { encrypt: false }, platform: nodejs",
    );
    expect(warnings(designOf(hosted), designOf(inClear))).toEqual([
      "b changes its security, so calls between it and other nodes may fail until both ends have the new release.",
    ]);
  });
});
