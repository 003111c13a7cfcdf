// The command line's grammar. Each verb is loaded only when it runs, so `check` starts quickly.

import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { exitOnFailure, exitStatus } from "./exit.ts";

function wholeNumber(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 0 to ${max}.`);
  };
}

const program = new Command("ambience")
  .description("Draw, build, simulate and run Ambience projects.")
  .showHelpAfterError("(--help lists what is accepted)")
  .exitOverride();

function projectVerb(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--deployment <file>", "the manifest, such as deployment-edge.yaml");
}

function buildingVerb(name: string, description: string): Command {
  return projectVerb(name, description).option("--runner <name>", "how the compiler is run");
}

buildingVerb("studio [dir]", "open the IDE on a project")
  .option("--port <n>", "the port; 0 picks a free one", wholeNumber(65535))
  .option("--no-open", "do not open a browser")
  .option("--example", "open your own copy of the greenhouse example")
  .action(async (dir, options) => (await import("./verbs/studio.ts")).studio(dir, options));

program
  .command("new <dir>")
  .description("make a project from a template")
  .addOption(
    new Option("--template <name>", "what it starts with")
      .choices(["greenhouse", "empty"])
      .default("greenhouse"),
  )
  .action(async (dir, options) => (await import("./verbs/new.ts")).newProject(dir, options));

process.on("uncaughtException", exitOnFailure);
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : exitStatus.usage);
  exitOnFailure(error);
}
