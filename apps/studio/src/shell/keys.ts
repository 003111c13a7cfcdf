import { removeSelection, travel } from "../project/actions.ts";
import { sync } from "../project/project.ts";
import { select } from "./view.ts";

/** Where code is typed: Monaco's input in each kind of browser, and the editor that stands in for it. */
const codeInputs = ".native-edit-context, .inputarea, .plain-editor";
const textInputs = "input:not([type=checkbox]), textarea";

function actionOf(event: KeyboardEvent, target: Element): (() => void) | undefined {
  if (target.closest("dialog")) return undefined;
  const key = event.key.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    if (key === "s") return () => void sync.flush();
    // A form's field has the browser's own undo.
    if (target.matches(textInputs) && !target.matches(codeInputs)) return undefined;
    if (key === "z") return () => travel(event.shiftKey ? "redo" : "undo");
    return key === "y" ? () => travel("redo") : undefined;
  }
  if (target !== document.body && !target.closest(".canvas, .palette")) return undefined;
  if (key === "delete" || key === "backspace") return removeSelection;
  return key === "escape" ? () => select(undefined) : undefined;
}

/** It listens ahead of Monaco, so that the editor and the canvas share one history. */
export function listenToKeys(): void {
  const onKey = (event: KeyboardEvent) => {
    const action = event.target instanceof Element && actionOf(event, event.target);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  addEventListener("keydown", onKey, { capture: true });
}
