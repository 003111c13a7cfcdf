// What the canvas shows just now, for code outside it.

import { create } from "zustand";
import { isDeployed } from "../field/state.ts";
import type { Point } from "../project/layout.ts";
import { useProject } from "../project/project.ts";
import type { Selection } from "../shell/view.ts";
import { type Drawing, draw } from "./layout/drawing.ts";

interface Scene {
  /** By `keyOf`. A wire runs from client to server, and a link from card to network. */
  courses: ReadonlyMap<string, Point[]>;
  /** By `keyOf`: what the selected wires' calls pass through. */
  lit: ReadonlyMap<string, "route" | "forwarder">;
  /** What the canvas is asked to bring into view. It clears this once it has. */
  sought?: Selection[] | "everything" | "closer" | "farther";
}

export const useScene = create<Scene>(() => ({ courses: new Map(), lit: new Map() }));

export function scrollTo(sought: Scene["sought"]): void {
  useScene.setState({ sought });
}

let last: { inputs: unknown[]; drawing: Drawing } | undefined;

/** It serves as a selector of `useProject`. */
export function currentDrawing(
  { model, layout } = useProject.getState(),
  hasFieldRows = isDeployed(),
): Drawing {
  const inputs = [model, layout, hasFieldRows];
  if (!last || last.inputs.some((input, at) => input !== inputs[at])) {
    last = { inputs, drawing: draw(model.manifest, model.services, layout, hasFieldRows) };
  }
  return last.drawing;
}
