import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadProject, manifestFiles } from "@ambience/manifest-model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toFlow } from "../src/canvas/flow.ts";
import { boxesOf, type Drawing, draw } from "../src/canvas/layout/drawing.ts";
import { contains, overlaps, type Rect } from "../src/canvas/layout/geometry.ts";
import { runsOf } from "../src/canvas/layout/routes.ts";
import { layoutFileOf, parseLayout } from "../src/project/layout.ts";
import type { Model } from "../src/project/project.ts";
import { keyOf } from "../src/shell/view.ts";
import { modelOf } from "./support/farm.ts";

const examples = fileURLToPath(new URL("../../../examples/", import.meta.url));

/** Lines that are slanted, miss their ends or pass through a box. */
function strayLines(drawing: Drawing, model: Model): string[] {
  const boxes = new Map(boxesOf(drawing).map(({ entity, rect }) => [keyOf(entity), rect]));
  return toFlow(drawing, model).edges.flatMap(({ id, source, target, data: { points } }) => {
    const runs = runsOf(points);
    const isOn = (key: string, point = points[0], rect = boxes.get(key)) =>
      rect && point && contains(rect, point);
    const isEnd = (key: string, at: number) =>
      (key === source && at === 0) || (key === target && at === runs.length - 1);
    const isSound =
      isOn(source) &&
      isOn(target, points.at(-1)) &&
      runs.every(
        (run, at) =>
          run.width * run.height === 0 &&
          [...boxes].every(([key, box]) => isEnd(key, at) || !overlaps(run, box)),
      );
    return isSound ? [] : id;
  });
}

/** Pairs that lie on each other, though they lead to different things. */
function mergedLines(drawing: Drawing, model: Model): string[] {
  const lines = toFlow(drawing, model).edges.map(({ id, data }) => {
    return {
      id,
      runs: runsOf(data.points),
      goal: "server" in data ? data.server : data.thing.network,
    };
  });
  const liesOn = (a: Rect, b: Rect) => (a.width === 0) === (b.width === 0) && overlaps(a, b, 3);
  return lines.flatMap((a) =>
    lines
      .filter((b) => a.goal < b.goal && a.runs.some((run) => b.runs.some((it) => liesOn(run, it))))
      .map((b) => `${a.id} on ${b.id}`),
  );
}

const deployments = readdirSync(examples).flatMap((example) => {
  const folder = `${examples}${example}/`;
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = new Map(
    paths
      .filter((path) => /^[^.].*\.(yaml|lidl|cpp|json)$/.test(path))
      .map((path) => [path, readFileSync(folder + path, "utf8")]),
  );
  return manifestFiles(files).map((deployment) => [example, deployment, files] as const);
});

test.each(deployments)("%s opens on %s with no line hidden", (_, deployment, files) => {
  const { manifest, services, bindings } = loadProject(files, { deployment });
  if (!manifest) throw new Error("The manifest has the wrong shape.");
  const model = { manifest, services, bindings };
  const { layout } = parseLayout(files.get(layoutFileOf(deployment)) ?? files.get("layout.json"));
  const drawing = draw(manifest, services, layout);
  expect(strayLines(drawing, model)).toEqual([]);
  expect(mergedLines(drawing, model)).toEqual([]);
});

test("wherever the boxes are put, every line joins its ends and passes through none", () => {
  const model = modelOf();
  const coordinate = fc.integer({ min: -400, max: 400 });
  const point = fc.record({ x: coordinate, y: coordinate });
  const places = fc.record({ shed: point, hub: point, tab: point, usb: point, web: point });
  const property = fc.property(places, (at) => {
    const all = new Map(Object.entries(at));
    const drawing = draw(model.manifest, model.services, { node: all, network: all });
    expect(strayLines(drawing, model)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
