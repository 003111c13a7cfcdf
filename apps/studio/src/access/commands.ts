import type { Command } from "../shell/commands/commands.ts";
import { showDialog } from "../shell/view.ts";

export function accessCommands(): Command[] {
  return [{ title: "Mint a token…", run: () => showDialog({ kind: "token" }) }];
}
