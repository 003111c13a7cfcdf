import { travel } from "../../project/actions.ts";
import { sync } from "../../project/project.ts";
import type { Command } from "./commands.ts";
import { ifWritable } from "./if-writable.ts";

export function editCommands(): Command[] {
  return ifWritable(
    { title: "Undo", keys: ["Mod+Z"], scope: "forms-apart", run: () => travel("undo") },
    {
      title: "Redo",
      keys: ["Mod+Shift+Z", "Mod+Y"],
      scope: "forms-apart",
      run: () => travel("redo"),
    },
    { title: "Save now", keys: ["Mod+S"], run: () => void sync.retry() },
  );
}
