import { isReadOnly } from "../../project/project.ts";
import type { Command } from "./commands.ts";

/** Commands that a read-only project does not have. */
export function ifWritable(...commands: Command[]): Command[] {
  return isReadOnly() ? [] : commands;
}
