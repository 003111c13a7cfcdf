// Actions that change only where things lie.

import { messageOf } from "@ambience/basics";
import { saveLayout } from "../../project/actions.ts";
import type { Point } from "../../project/layout.ts";
import { useProject } from "../../project/project.ts";
import { keyOf, notify, useView } from "../../shell/view.ts";
import { arrange } from "../layout/arrange.ts";
import { boxesOf, type Move, pin, settled } from "../layout/drawing.ts";
import { clearance } from "../layout/room.ts";
import { currentDrawing, scrollTo } from "../scene.ts";
import { nameOfAll } from "./selection.ts";

function labelOf({ keys }: Move): string {
  const entities = boxesOf(currentDrawing()).map(({ entity }) => entity);
  return `move ${nameOfAll(entities.filter((entity) => keys.has(keyOf(entity))))}`;
}

export function finishMove(move: Move): void {
  saveLayout(labelOf(move), pin(settled(currentDrawing(), move)));
}

/** A run of key presses is one step of the history, as typing is. */
export function nudgeSelection(by: Point): void {
  const move = { keys: new Set(useView.getState().selected.keys()), by };
  saveLayout(labelOf(move), pin(settled(currentDrawing(), move, clearance)), performance.now());
}

export async function arrangeAll(): Promise<void> {
  try {
    const { elk, failed } = (await import("../layout/elk.ts")).startElk();
    const { model } = useProject.getState();
    const arranging = arrange(elk, currentDrawing(), model);
    const layout = await Promise.race([arranging, failed]).finally(() => elk.terminateWorker());
    if (model.manifest !== useProject.getState().model.manifest) {
      throw new Error("the deployment changed meanwhile");
    }
    saveLayout("the automatic layout", layout);
    scrollTo("everything");
  } catch (error) {
    notify(`The canvas was not laid out: ${messageOf(error)}.`);
  }
}
