import { applyEdits, type Entity, loadProject } from "@ambience/manifest-model";
import Elk from "elkjs/lib/elk.bundled.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { dropOf } from "../src/canvas/dragging/drops.ts";
import { enclosedBy, hitTest, partsOf, placeOf } from "../src/canvas/dragging/hit-test.ts";
import { flowDuring, toFlow } from "../src/canvas/flow.ts";
import { arrange } from "../src/canvas/layout/arrange.ts";
import { strays } from "../src/canvas/layout/cards.ts";
import { boxesOf, type Drawing, draw, pin, settled } from "../src/canvas/layout/drawing.ts";
import { centre, encloses, overlaps, shifted } from "../src/canvas/layout/geometry.ts";
import { formatLayout, parseLayout } from "../src/project/layout.ts";
import { keyOf } from "../src/shell/view.ts";
import { farm, modelOf } from "./support/farm.ts";

function drawText(text: string, layout?: string) {
  const { manifest } = loadProject(new Map([["deployment.yaml", text]]));
  if (!manifest) throw new Error("The manifest has the wrong shape.");
  return draw(manifest, [], parseLayout(layout).layout);
}

function overlapping(drawing: Drawing) {
  const rects = boxesOf(drawing).map(({ rect }) => rect);
  return rects.filter((a) => rects.some((b) => a !== b && overlaps(a, b)));
}

const coordinate = fc.integer({ min: -400, max: 400 });
const point = fc.record({ x: coordinate, y: coordinate });
const node = fc.record({
  services: fc.nat(4),
  nameLength: fc.nat(50),
  at: fc.option(point),
});

test("no box lies on another, each is hit where it is drawn, and a saved layout draws the same", () => {
  const property = fc.property(
    fc.array(node, { minLength: 1, maxLength: 8 }),
    point,
    (nodes, by) => {
      const text = JSON.stringify({
        format: 1,
        networks: { a: { kind: "udp" }, b: { kind: "udp" } },
        nodes: Object.fromEntries(
          nodes.map((_, n) => [`n${n}`, { platform: "linux", networks: ["a", "b"] }]),
        ),
        groups: Object.fromEntries(nodes.map((_, n) => [`g${n}`, { node: `n${n}` }])),
        instances: Object.fromEntries(
          nodes.flatMap(({ services, nameLength }, n) =>
            Array.from({ length: services }, (_, i) => [
              `i${n}_${i}${"x".repeat(nameLength)}`,
              { service: "s", in: i % 2 ? `n${n}` : `g${n}` },
            ]),
          ),
        ),
      });
      const saved = Object.fromEntries(nodes.flatMap(({ at }, n) => (at ? [[`n${n}`, at]] : [])));
      const drawing = drawText(text, JSON.stringify({ format: 1, nodes: saved }));

      expect(overlapping(drawing)).toEqual([]);
      const dropped = settled(drawing, { keys: new Set(["node:n0", "network:a"]), by });
      expect(overlapping(dropped)).toEqual([]);
      expect(dropped.cards.slice(1)).toEqual(drawing.cards.slice(1));
      for (const { card, rect } of drawing.cards) {
        for (const group of card.groups) {
          for (const service of group.services) {
            const hit = hitTest(drawing, centre(shifted(service.rect, rect)));
            expect(hit).toEqual({ node: card.name, group, service });
          }
        }
      }
      expect(drawText(text, formatLayout(pin(drawing)))).toEqual(drawing);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

const model = modelOf();
const drawing = draw(model.manifest, model.services, parseLayout(undefined).layout);

test("a service that is dropped on a far card's group lands in it, and both grow around it", () => {
  const layout = '{ "format": 1, "nodes": { "shed": { "x": -900, "y": 700 } } }';
  const partIn = (drawing: Drawing, name: string) => {
    const part = partsOf(drawing).find(({ entity }) => entity.name === name);
    if (!part) throw new Error(`${name} is not drawn.`);
    return part.rect;
  };
  const before = drawText(farm, layout);
  const place = placeOf(hitTest(before, centre(partIn(before, "drivers"))));
  const boxes: Entity[] = [{ kind: "instance", name: "thermostat" }];
  const drop = dropOf({ kind: "boxes", boxes }, place, modelOf());
  const after = drawText(applyEdits(farm, drop?.edits ?? []), layout);
  expect(encloses(partIn(after, "drivers"), partIn(after, "thermostat"))).toBe(true);
  expect(encloses(partIn(after, "shed"), partIn(after, "drivers"))).toBe(true);
  expect(partIn(after, "shed")).toMatchObject({ x: -900, y: 700 });
});

test("a card that grows wider pushes its neighbour aside", () => {
  const layout = JSON.stringify({
    format: 1,
    nodes: { tab: { x: 0, y: 0 }, hub: { x: 240, y: 0 } },
  });
  const { cards } = drawText(farm.replace("  thermostat:", `  ${"long".repeat(8)}:`), layout);
  const [, hub, tab] = cards.map(({ rect }) => rect);
  expect(tab?.width).toBeGreaterThan(240);
  expect(hub).toMatchObject({ x: (tab?.width ?? 0) + 16, y: 0 });
});

test("a band takes the outermost boxes that lie wholly in it", () => {
  const band = (x: number, y: number, width: number, height: number) =>
    enclosedBy(drawing, { x, y, width, height }).map(keyOf);
  const { width = 0, height = 0 } = drawing.cards[0]?.rect ?? {};
  expect(band(-10, -10, width + 20, height + 12)).toEqual(["node:shed"]);
  expect(band(-10, 10, width + 20, height)).toEqual(["group:drivers"]);
  expect(band(-10, 60, width + 20, height - 60)).toEqual(["instance:probe", "instance:lamp"]);
});

test("a frame of a move renews only what moves, and the lines that end on it", () => {
  const still = toFlow(drawing, model);
  const frame = flowDuring({ keys: new Set(["node:tab"]), by: { x: 0, y: 80 } }, still, drawing);
  const old = new Set([...still.nodes, ...still.edges]);
  const renewed = [...frame.nodes, ...frame.edges].filter((each) => !old.has(each));
  expect(renewed.map(({ id }) => id)).toEqual([
    "node:tab",
    "link:tab:web",
    "wire:thermostat:sensor",
  ]);
  const startOf = ({ edges }: typeof still) =>
    edges.find(({ id }) => id.endsWith("sensor"))?.data.points[0]?.y ?? 0;
  expect(startOf(frame) - startOf(still)).toBe(80);
});

test("a layout is saved a box a line, in an order that no history changes", () => {
  const { node, network } = pin(drawing);
  const text = formatLayout({ node, network });
  expect(formatLayout({ node: new Map([...node].reverse()), network })).toBe(text);
  expect(text.split("\n").filter((line) => line.includes('"x"'))).toHaveLength(5);
});

test("the automatic layout puts cards in the order of their calls, apart", async () => {
  const layout = await arrange(new Elk(), drawing, model);
  const fromLeft = [...layout.node].sort(([, a], [, b]) => a.x - b.x).map(([name]) => name);
  expect(fromLeft).toEqual(["tab", "hub", "shed"]);
  expect(overlapping(draw(model.manifest, model.services, layout))).toEqual([]);
});

test("an instance whose place does not exist is still drawn", () => {
  const { cards } = drawText("format: 1\ninstances:\n  lost: { service: s, in: nowhere }\n");
  expect(cards).toMatchObject([
    { card: { name: strays, groups: [{ services: [{ name: "lost" }] }] } },
  ]);
});

test.each([
  ['{\n"format": 1,\noops', /not valid JSON/, 3],
  ['{\n"format": 1,\n<<<<<<< HEAD\n', /merge conflict/, 3],
  ['{ "format": 1,\n"nodes": {\n"a": { "x": NaN, "y": 0 } } }', /not valid JSON/, 3],
  ['{ "format": 1,\n"nodes": {\n"a": { "x": "1", "y": 0 } } }', /nodes\.a\.x/, 3],
  ['{ "format": 1, "nodes": {},\n"nodes": {} }', /"nodes" twice/, 2],
  ['{ "format": 2 }', /newer studio/, 1],
  ['{ "format": 1, "nodes": { "a": { "x": 1e99, "y": 0 } } }', /nodes\.a\.x/, 1],
])("the layout %j is reported", (text, message, line) => {
  expect(parseLayout(text).problem).toMatchObject({
    message: expect.stringMatching(message),
    start: { line },
  });
});
