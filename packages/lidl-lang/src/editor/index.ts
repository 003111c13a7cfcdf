// Editor features that need to know nothing but lidl.

export { completionsAt, type Suggestion } from "./completion.ts";
export { fixFor } from "./fixes.ts";
export { hoverOf } from "./hover.ts";
export { type OutlineItem, outlineOf } from "./outline.ts";
export {
  comparePositions,
  describePlace,
  type Edit,
  edited,
  offsetsIn,
  touches,
} from "./places.ts";
export * from "./renaming.ts";
export { type Definition, type Occurrence, Symbols } from "./symbols.ts";
export type { Fix } from "./syntax-fixes.ts";
