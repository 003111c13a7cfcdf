// The command line's grammar. Each verb is loaded only when it runs, so `check` starts quickly.

import { readFileSync } from "node:fs";
import { Command } from "commander";
import { addAgentVerb } from "./agent.ts";
import { addFieldVerbs } from "./field.ts";
import { addLabVerbs } from "./lab.ts";
import { addRunningVerbs } from "./running.ts";
import { addSetUpVerbs } from "./set-up.ts";
import { addSourceVerbs } from "./sources.ts";
import { addStudioVerb } from "./studio.ts";
import { addTokenVerb } from "./token.ts";

const manifest = new URL("../../../../package.json", import.meta.url);

export const program = new Command("ambience")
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
