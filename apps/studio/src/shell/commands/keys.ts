import { allCommands, type Command } from "./commands.ts";
import { isPressOf } from "./key-names.ts";

/** Where code is typed: Monaco's input in each kind of browser, and the editor that stands in for it. */
const codeInputs = ".native-edit-context, .inputarea, .plain-editor";
const textInputs = "input:not([type=checkbox]), textarea";

function isInScope({ scope = "anywhere" }: Command, target: Element): boolean {
  if (scope === "anywhere") return true;
  if (scope === "editor") return target.matches(codeInputs);
  if (scope === "forms-apart") return !target.matches(textInputs) || target.matches(codeInputs);
  if (target.matches(`${textInputs}, select, .nokey *`)) return false;
  return target === document.body || target.closest(".canvas, .palette") !== null;
}

/** It listens ahead of Monaco, so that the editor and the canvas share one history. */
export function listenToKeys(): void {
  const onKey = (event: KeyboardEvent) => {
    const { target } = event;
    // A browser that fills in a form sends presses without a key.
    if (!event.key || !(target instanceof Element) || target.closest("dialog, [role=menu]")) return;
    const command = allCommands().find(
      (each) =>
        each.enabled !== false &&
        !each.hasOwnEvent &&
        each.keys?.some((binding) => isPressOf(binding, event)) &&
        isInScope(each, target),
    );
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    command.run();
  };
  addEventListener("keydown", onKey, { capture: true });
}
