// What the canvas asks before it acts.

import type { Renamable } from "@ambience/manifest-model";
import { create } from "zustand";
import { rename } from "../../project/actions.ts";
import type { Dependents } from "../../project/removal.ts";
import { ask, type Selection } from "../../shell/view.ts";

/** A deletion that waits for an answer. */
export const useRemoval = create<{ pending?: { things: Selection[]; dependents: Dependents } }>(
  () => ({}),
);

export function askNewName(what: Renamable): void {
  ask({
    title: `Rename ${what.name}`,
    about:
      what.kind === "service"
        ? "Its folder moves, and every deployment follows. Its instances keep their names."
        : "Every deployment and scenario follows.",
    label: "New name",
    initial: what.name,
    verb: "Rename",
    onSubmit: (name) => rename(what, name),
  });
}
