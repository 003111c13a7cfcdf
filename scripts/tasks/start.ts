// Installs the compiler, then opens the studio. Takes the arguments of `ambience studio`.

import { parseArgs } from "node:util";
import { ImageBuilder } from "@ambience/image-builder";
import { withProgress } from "../task.ts";

// Not strict: the command itself judges its arguments.
const { values, positionals } = parseArgs({
  options: {
    runner: { type: "string" },
    port: { type: "string" },
    deployment: { type: "string" },
    help: { type: "boolean", short: "h" },
  },
  strict: false,
});

if (!values.help) {
  const runner = typeof values.runner === "string" ? values.runner : undefined;
  await ImageBuilder.open({ runner, ...withProgress });
}

// npm moves to the repository's root, but a folder is named from where the user stood.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv.splice(2, 0, "studio", ...(positionals.length === 0 ? ["--example"] : []));
await import("../../apps/cli/src/main.ts");
