// The command line's grammar. Each verb is loaded only when it runs, so `check` starts quickly.

import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { exitOnFailure, exitStatus } from "./exit.ts";
import { addAgentVerb } from "./grammar/agent.ts";
import { addFieldVerbs } from "./grammar/field.ts";
import { addLabVerbs } from "./grammar/lab.ts";
import { addRunningVerbs } from "./grammar/running.ts";
import { addSetUpVerbs } from "./grammar/set-up.ts";
import { addSourceVerbs } from "./grammar/sources.ts";
import { addStudioVerb } from "./grammar/studio.ts";
import { addTokenVerb } from "./grammar/token.ts";

const manifest = new URL("../../../package.json", import.meta.url);

const program = new Command("ambience")
  .version(JSON.parse(readFileSync(manifest, "utf8")).version)
  .description("Draw, build, simulate and run Ambience projects.")
  .showHelpAfterError("(--help lists what is accepted)")
  .exitOverride();

addStudioVerb(program);
addLabVerbs(program);
addAgentVerb(program);
addSetUpVerbs(program);
addSourceVerbs(program);
addRunningVerbs(program);
addFieldVerbs(program);
addTokenVerb(program);

process.on("uncaughtException", exitOnFailure);
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : exitStatus.usage);
  exitOnFailure(error);
}
