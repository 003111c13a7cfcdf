import type { Design } from "../../src/index.ts";
import { nothing } from "../../src/lookup.ts";
import { describeOutline } from "../../src/preview/preview.ts";
import { type OutlineOptions, outline } from "../../src/waves/outline.ts";

/** With no compiler, and so with no real images. */
export const previewOf = (from: Design = nothing, to: Design, options: OutlineOptions = {}) =>
  describeOutline(outline(from, to, options));
