// What changes.test.ts tells without a compiler, held against the images that the builder makes.

import { bytesByNode } from "@ambience/image-builder";
import { replacementOf } from "@ambience/wasm-node";
import { expect, test } from "vitest";
import { planOf } from "../../../kernel/test/support/projects.ts";
import { sketchOf } from "../src/changes/sketch.ts";
import type { Design } from "../src/index.ts";
import { builderFor } from "./support/counting.ts";
import { edits, everyPlatform } from "./support/edits.ts";

async function imagesOf(design: Design) {
  const built = await builderFor(false)(design);
  expect(built).toMatchObject({ ok: true });
  return bytesByNode(built.images);
}

const before = await imagesOf(everyPlatform);

test.each(edits)("$title", async ({ apply, differing }) => {
  const files = apply(everyPlatform.files);
  const edited = { files, plan: planOf(files) };
  const after = await imagesOf(edited);
  const rebuilt = [...after.keys()].filter((node) =>
    Buffer.compare(before.get(node), after.get(node)),
  );
  expect(rebuilt).toEqual(differing);
  for (const node of after.keys()) {
    const [old, next] = [everyPlatform, edited].map((design) => sketchOf(design, node).summary);
    expect(replacementOf(old, next), node).toEqual(
      replacementOf(before.get(node), after.get(node)),
    );
  }
});
