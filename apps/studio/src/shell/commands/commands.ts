// Everything that the command palette offers and that keys are bound to.

import { accessCommands } from "../../access/commands.ts";
import { canvasCommands } from "../../canvas/commands.ts";
import { deviceCommands } from "../../devices/commands.ts";
import { codeCommands } from "../../editor/commands.ts";
import { fieldCommands } from "../../field/commands.ts";
import { projectCommands } from "../../files/commands.ts";
import { flashCommands } from "../../flash/commands.ts";
import { observeCommands } from "../../observe/commands.ts";
import { faultCommands, runCommands } from "../../run/commands.ts";
import { scenarioCommands } from "../../scenarios/commands.ts";
import { editCommands } from "./edit-commands.ts";
import { viewCommands } from "./view-commands.ts";

export interface Command {
  /** Starts with a verb, such as "Pause the simulation". */
  title: string;
  /** Such as "Mod+Shift+Z", "Delete" or "F8". `Mod` is Ctrl or ⌘. The first is the one shown. */
  keys?: string[];
  /**
   * Where its keys work, dialogs apart. "forms-apart" leaves a form's fields their own use of the
   * key. "canvas" also holds while nothing has the focus, and "editor" is where code is typed. The
   * default is "anywhere".
   */
  scope?: "anywhere" | "forms-apart" | "canvas" | "editor";
  /** The browser makes an event of its keys, such as `paste`, so they are listed but not bound. */
  hasOwnEvent?: boolean;
  /** While false, the palette leaves it out and its keys do nothing. */
  enabled?: boolean;
  run(): void;
}

/** By heading. Each is asked anew at every use, so its commands may depend on the present state. */
const areas: Record<string, () => Command[]> = {
  Project: projectCommands,
  View: viewCommands,
  Edit: editCommands,
  Code: codeCommands,
  Canvas: canvasCommands,
  Observe: observeCommands,
  Run: runCommands,
  Faults: faultCommands,
  Access: accessCommands,
  Devices: deviceCommands,
  Scenarios: scenarioCommands,
  Boards: flashCommands,
  Field: fieldCommands,
};

export function addCommands(area: string, list: () => Command[]): void {
  areas[area] = list;
}

export function allCommands(): (Command & { area: string })[] {
  return Object.entries(areas).flatMap(([area, list]) => list().map((each) => ({ ...each, area })));
}
