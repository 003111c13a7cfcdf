import { CommanderError } from "commander";
import { exitOnFailure, exitStatus } from "./exit.ts";
import { program } from "./grammar/program.ts";

process.on("uncaughtException", exitOnFailure);
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : exitStatus.usage);
  exitOnFailure(error);
}
