import { loadProject } from "@ambience/manifest-model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { strays } from "../src/canvas/cards.ts";
import { draw, pin } from "../src/canvas/drawing.ts";
import { centre, overlaps, shifted } from "../src/canvas/geometry.ts";
import { hitTest } from "../src/canvas/hit-test.ts";
import { formatLayout, parseLayout } from "../src/project/layout.ts";

function drawText(text: string, layout?: string) {
  const { manifest } = loadProject(new Map([["deployment.yaml", text]]));
  if (!manifest) throw new Error("The manifest has the wrong shape.");
  return draw(manifest, [], parseLayout(layout).layout);
}

const coordinate = fc.integer({ min: -400, max: 400 });
const node = fc.record({
  services: fc.nat(4),
  at: fc.option(fc.record({ x: coordinate, y: coordinate })),
});

test("no box lies on another, each is hit where it is drawn, and a saved layout draws the same", () => {
  const property = fc.property(fc.array(node, { minLength: 1, maxLength: 8 }), (nodes) => {
    const text = JSON.stringify({
      format: 1,
      networks: { a: { kind: "udp" }, b: { kind: "udp" } },
      nodes: Object.fromEntries(
        nodes.map((_, n) => [`n${n}`, { platform: "linux", networks: ["a", "b"] }]),
      ),
      groups: Object.fromEntries(nodes.map((_, n) => [`g${n}`, { node: `n${n}` }])),
      instances: Object.fromEntries(
        nodes.flatMap(({ services }, n) =>
          Array.from({ length: services }, (_, i) => [
            `i${n}_${i}`,
            { service: "s", in: i % 2 ? `n${n}` : `g${n}` },
          ]),
        ),
      ),
    });
    const saved = Object.fromEntries(nodes.flatMap(({ at }, n) => (at ? [[`n${n}`, at]] : [])));
    const drawing = drawText(text, JSON.stringify({ format: 1, nodes: saved }));

    const rects = [...drawing.cards, ...drawing.networks].map(({ rect }) => rect);
    expect(rects.filter((a) => rects.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
    for (const { card, rect } of drawing.cards) {
      for (const group of card.groups) {
        for (const service of group.services) {
          const hit = hitTest(drawing, centre(shifted(service.rect, rect)));
          expect(hit).toEqual({ node: card.name, group, service });
        }
      }
    }
    expect(drawText(text, formatLayout(pin(drawing)))).toEqual(drawing);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("an instance whose place does not exist is still drawn", () => {
  const { cards } = drawText("format: 1\ninstances:\n  lost: { service: s, in: nowhere }\n");
  expect(cards).toMatchObject([
    { card: { name: strays, groups: [{ services: [{ name: "lost" }] }] } },
  ]);
});

test.each([
  ['{\n"format": 1,\noops', /not valid JSON/, 3],
  ['{ "format": 2 }', /newer studio/, 1],
  ['{ "format": 1, "nodes": { "a": { "x": 1e99, "y": 0 } } }', /nodes\.a\.x/, 1],
])("the layout %j is reported", (text, message, line) => {
  expect(parseLayout(text).problem).toMatchObject({
    message: expect.stringMatching(message),
    start: { line },
  });
});
