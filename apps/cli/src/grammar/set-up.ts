import { type Command, Option } from "commander";
import { collect } from "./collect.ts";
import { projectVerb } from "./shared.ts";
import { wholeNumber } from "./whole-number.ts";

/** Those that make a project or look after a machine. */
export function addSetUpVerbs(program: Command): void {
  program
    .command("new <dir>")
    .description("make a project from a template")
    .option("--template <name>", "empty, or an example such as camera-trap", "greenhouse")
    .action(async (dir, options) => (await import("../verbs/new.ts")).newProject(dir, options));

  program
    .command("import <folder>")
    .description("make a project from a deployment in the original Ambience's Python manifests")
    .requiredOption("-o, --out <dir>", "where the project goes; it must be missing or empty")
    .option("-I, --include <dir>", "where lidl imports are; may be repeated", collect)
    .action(async (dir, options) =>
      (await import("../verbs/import.ts")).importProject(dir, options),
    );

  projectVerb(
    program,
    "export [dir]",
    "print a project as a Python manifest of the original Ambience",
  )
    .option("-o, --out <dir>", "write it to a missing or empty folder, with the project's sources")
    .action(async (dir, options) =>
      (await import("../verbs/export.ts")).exportProject(dir, options),
    );

  program
    .command("worker")
    .description("compile for a lab on another machine, until Ctrl-C")
    .addOption(
      new Option("--queue <url>", "the lab's Redis or Valkey, such as redis://HOST:6379")
        .env("AMBIENCE_QUEUE")
        .makeOptionMandatory(),
    )
    .option("--jobs <n>", "how many at once (default: one for each core)", wholeNumber(1024))
    .option("--cache <dir>", "where it keeps what the lab has sent")
    .action(async (options) => (await import("../verbs/worker.ts")).worker(options));

  program
    .command("doctor")
    .description("show what is installed and what is missing")
    .option("--json", "print JSON")
    .action(async (options) => (await import("../verbs/doctor.ts")).doctor(options));

  program
    .command("keys")
    .description("manage the project's key")
    .command("rotate [dir]")
    .description("make a new key: this voids every token, and every board needs flashing again")
    .option(
      "--abandon-field",
      "go on though the project is deployed: its agents and releases go too",
    )
    .action(async (dir, options) => (await import("../verbs/keys.ts")).rotate(dir, options));
}
