import type { Command } from "commander";
import { addListenerOptions } from "./field.ts";
import { liveVerb } from "./shared.ts";
import { wholeNumber } from "./whole-number.ts";

export function addStudioVerb(program: Command): void {
  addListenerOptions(liveVerb(program, "studio [dir]", "open the IDE on a project"), "hub-")
    .option("--port <n>", "the port; 0 picks a free one", wholeNumber(65535))
    .option("--no-open", "do not open a browser")
    .option("--example", "open your own copy of the greenhouse example")
    .action(async (dir, options) => (await import("../verbs/studio.ts")).studio(dir, options));
}
