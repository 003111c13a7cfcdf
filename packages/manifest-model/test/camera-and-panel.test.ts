import { formatDiagnostic } from "@ambience/lidl-lang";
import { describe, expect, test } from "vitest";
import { fitToFrame } from "../src/devices/pictures.ts";
import {
  formatPicture,
  frameSize,
  loadProject,
  loadScenario,
  maxPictures,
  pictureOf,
} from "../src/index.ts";

const nodes = `
  trap: { platform: stm32f746-disco, devices: { camera: {}, motion: { scene: 7 } } }
  tab: { platform: browser, devices: [panel] }`;

function load(pictures: Record<string, string> = {}, written = nodes) {
  const manifest = `format: 1\nnodes:\n  ${written.trim()}\n`;
  return loadProject(new Map([["deployment.yaml", manifest], ...Object.entries(pictures)]));
}

const problemsOf = ({ diagnostics }) => diagnostics.map(formatDiagnostic).join("\n");
const frameOf = (text: string) =>
  pictureOf(load({ "pictures/a.pgm": text }).plan, "pictures/a.pgm").pixels;

describe("a picture", () => {
  test("of the frame's size keeps every pixel, through its file and a plan's JSON", () => {
    const pixels = Uint8Array.from({ length: 128 * 96 }, (_, at) => (at * 7) % 256);
    const { plan } = load({ "pictures/a.pgm": formatPicture({ ...frameSize, pixels }) });
    expect(pictureOf(JSON.parse(JSON.stringify(plan)), "pictures/a.pgm").pixels).toEqual(pixels);
  });

  test("may have a BOM, comments, any line ends and any level of white", () => {
    const pixels = frameOf("\uFEFFP2 # two pixels\r\n2\t1 # wide\r1000\r\n0 500");
    expect([pixels[0], pixels[63], pixels[64], pixels.at(-1)]).toEqual([0, 0, 128, 128]);
  });

  test("is cropped to its middle, and averaged", () => {
    const [width, height] = [512, 192];
    const level = (x: number) => (x < 128 || x >= 384 ? 255 : (x % 2) * 100);
    const pixels = Uint8Array.from({ length: width * height }, (_, at) => level(at % width));
    expect(new Set(fitToFrame({ width, height, pixels }).pixels)).toEqual(new Set([50]));
  });

  test.each(["1 1", "1 7", "7 1", "3 5"])("of %s fills the whole frame", (size) => {
    const [width, height] = size.split(" ").map(Number);
    expect(new Set(frameOf(`P2 ${size} 255 ${"9 ".repeat(width * height)}`))).toEqual(new Set([9]));
  });

  test.each([
    ["", "1:1: error: this is not a plain PGM"],
    ["P5\n1 1\n255\nA", "1:1: error: this is not a plain PGM"],
    ["P2\n99999 1\n", "2:1: error: expected a width from 1 to 1024, but found '99999'"],
    ["P2\n1 0\n", "2:3: error: expected a height"],
    ["P2\n2 1\n9\n1 10", "4:3: error: expected a grey level from 0 to 9, but found '10'"],
    ["P2\n2 1\n9\n1\n", "4:2: error: expected a grey level from 0 to 9, but the file ends"],
    ["P2\n1 1\n9\n1 1", "4:3: error: there are more pixels than 1 by 1"],
  ])("%j is refused", (text, problem) => {
    const project = load({ "pictures/a.pgm": text });
    expect(problemsOf(project)).toContain(`pictures/a.pgm:${problem}`);
    expect(project.plan).toBeUndefined();
  });

  test("past the limit is refused", () => {
    const album = (length: number) =>
      Object.fromEntries(Array.from({ length }, (_, n) => [`pictures/${n}.pgm`, "P2 1 1 1 1"]));
    expect(load(album(maxPictures)).diagnostics).toEqual([]);
    expect(problemsOf(load(album(maxPictures + 1)))).toContain("at most 64 pictures");
  });
});

test.each([
  ["hub: { platform: nodejs, devices: { p: { kind: panel } } }", "cannot have a panel"],
  ["tab: { platform: browser, devices: { c: { kind: camera } } }", "cannot have the device 'c'"],
  ["tab: { platform: browser, devices: { panel: {}, p: { kind: panel } } }", "has one panel"],
  ["b: { platform: stm32f746-disco, devices: { camera: { scene: -1 } } }", "'scene'"],
  ["b: { platform: microbit-v2, devices: { button: { scene: 1 } } }", "unknown key 'scene'"],
])("%s is refused", (node, problem) => {
  expect(problemsOf(load({}, node))).toContain(problem);
});

describe("a scenario", () => {
  const { plan } = load({ "pictures/elk.pgm": "P2 1 1 1 1" });
  const read = (step: string) => loadScenario("t.yaml", `steps: [{ ${step} }]`, plan);

  test("may show a picture to a board's camera that the manifest does not use", () => {
    const files = new Map([
      ["deployment.yaml", "format: 1\nnodes: { trap: { platform: stm32f746-disco } }"],
      ["pictures/elk.pgm", "P2 1 1 1 1"],
    ]);
    const text = "steps: [{ set: trap.camera, to: pictures/elk.pgm }]";
    const loaded = loadScenario("t.yaml", text, loadProject(files).plan, "deployment.yaml", files);
    expect(loaded.diagnostics).toEqual([]);
  });

  test("works a panel by calls, which a live cluster can make too", () => {
    expect(read("press: tab.panel, button: Go").scenario.steps).toMatchObject([
      { type: "wait" },
      { type: "call", instance: "tab.panel", procedure: "click", with: { label: "Go" } },
      { type: "wait" },
    ]);
    expect(read("check: tab.panel, expect: { n: 007, note: '' }").scenario.steps).toMatchObject([
      { procedure: "text", with: { label: "n" }, expect: "007" },
      { procedure: "text", with: { label: "note" }, expect: "" },
    ]);
  });

  test.each([
    ["set: trap.camera, to: dear", "did you mean 'deer'?"],
    ["set: trap.camera, to: pictures/elm.pgm", "did you mean 'pictures/elk.pgm'?"],
    ["set: trap.camera, to: pictures/elk.jpg", "magick PHOTO"],
    ["press: tab.panel", "missing the key 'button'"],
    ["check: tab.panel, expect: {}", "some labels with their texts"],
    ["check: tab.panel, expect: { n: [1] }", "expected a text for 'n'"],
    ["set: tab.panel, to: 1", "it is no input"],
  ])("refuses %s", (step, problem) => {
    expect(read(step).scenario).toBeUndefined();
    expect(problemsOf(read(step))).toContain(problem);
  });
});
