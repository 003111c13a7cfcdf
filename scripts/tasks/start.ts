// Installs the compiler, then opens the studio. Takes the arguments of `ambience studio`.

import { ImageBuilder } from "@ambience/image-builder";
import { program } from "../../apps/cli/src/grammar/program.ts";
import { withProgress } from "../task.ts";

program.hook("preAction", async (_program, studio) => {
  if (studio.args.length === 0) studio.setOptionValue("example", true);
  await ImageBuilder.open({ runner: studio.opts().runner, ...withProgress });
});

// npm moves to the repository's root, but a folder is named from where the user stood.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv.splice(2, 0, "studio");
await import("../../apps/cli/src/main.ts");
