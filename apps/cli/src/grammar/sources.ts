import { type Command, Option } from "commander";
import { collect } from "./collect.ts";
import { projectVerb } from "./shared.ts";

/** Those that read a project's text, and need no compiler. */
export function addSourceVerbs(program: Command): void {
  projectVerb(
    program,
    "check [dir-or-file]",
    "check a project or one .lidl file, without compiling",
  )
    .option("-I, --include <dir>", "where a .lidl file's imports are; may be repeated", collect)
    .action(async (target, options) => (await import("../verbs/check.ts")).check(target, options));

  program
    .command("fmt [dir-or-file...]")
    .description("format lidl files, manifests, service.yaml files and scenarios")
    .option("--check", "change nothing, and fail if anything would change")
    .action(async (targets, options) => (await import("../verbs/fmt.ts")).fmt(targets, options));

  program
    .command("lsp")
    .description("serve lidl and YAML to an editor, by the Language Server Protocol")
    .option("--stdio", "talk over standard input and output, as it always does")
    .addOption(new Option("--clientProcessId <pid>", "end when that process does").hideHelp())
    .option(
      "-I, --include <dir>",
      "where a lone .lidl file's imports are; may be repeated",
      collect,
    )
    .action(async (options) => (await import("../verbs/lsp.ts")).lsp(options));

  program
    .command("gen <file>")
    .description("write a .lidl file's types and clients in another language, or its layouts")
    .addOption(
      new Option("--to <target>", "what to write")
        .choices(["cpp", "ts", "python", "layout"])
        .makeOptionMandatory(),
    )
    .option("-I, --include <dir>", "where its imports are; may be repeated", collect)
    .option("-o, --out <file>", "where to write it (default: standard output)")
    .action(async (file, options) => (await import("../verbs/gen.ts")).gen(file, options));

  projectVerb(program, "plan [dir]", "show the groups, and the way that each call takes")
    .option("--json", "print JSON")
    .action(async (dir, options) => (await import("../verbs/plan.ts")).plan(dir, options));
}
