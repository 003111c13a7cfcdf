import { type Selection, select } from "../../shell/view.ts";
import { scrollTo } from "../scene.ts";

/** Selects something, and brings it into view at a size that can be read. */
export function reveal(thing: Selection): void {
  select(thing);
  scrollTo([thing]);
}
