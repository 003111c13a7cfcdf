import type { Command } from "../shell/commands/commands.ts";
import { ifWritable } from "../shell/commands/if-writable.ts";
import { openFlashing } from "./flashing.ts";
import { boardNodes, platformOf, probedBoardOf } from "./known-boards.ts";

export function flashCommands(): Command[] {
  const nodes = boardNodes();
  return ifWritable(
    { title: "Flash all boards…", enabled: nodes.length > 0, run: () => openFlashing("Flash all") },
    ...nodes.map((node) => {
      const title = `${probedBoardOf(platformOf(node)) ? "Flash" : "Download"} ${node}`;
      return { title: `${title}…`, run: () => openFlashing(title, node) };
    }),
  );
}
