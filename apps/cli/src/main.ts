// The command line's grammar. Each verb is loaded only when it runs, so `check` starts quickly.

import { readFileSync } from "node:fs";
import { Command, CommanderError, Option } from "commander";
import { exitOnFailure, exitStatus } from "./exit.ts";
import { addAgentVerb } from "./grammar/agent.ts";
import { collect } from "./grammar/collect.ts";
import { addFieldVerbs, addListenerOptions } from "./grammar/field.ts";
import { addLabVerbs } from "./grammar/lab.ts";
import { wholeNumber } from "./grammar/whole-number.ts";

function seedOption(): Option {
  const description = "the simulation's seed (default: the scenario's, or 1)";
  return new Option("--seed <n>", description).argParser(wholeNumber(2 ** 32 - 1));
}

async function checkRunner(name: string | undefined): Promise<void> {
  if (name === undefined) return;
  const { runnerNames } = await import("@ambience/image-builder");
  if (!runnerNames.some((known) => known === name)) {
    throw new Error(`There is no runner "${name}". Choose one of ${runnerNames.join(", ")}.`);
  }
}

const manifest = new URL("../../../package.json", import.meta.url);

const program = new Command("ambience")
  .version(JSON.parse(readFileSync(manifest, "utf8")).version)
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
  return projectVerb(name, description)
    .option("--runner <name>", "how the compiler is run: direct, bubblewrap or container")
    .hook("preAction", (command) => checkRunner(command.opts().runner));
}

/** The flags set the variables, which is where a live cluster looks, in the studio's server too. */
function liveVerb(name: string, description: string): Command {
  return buildingVerb(name, description)
    .addOption(
      new Option("--vm-machine <type>", "QEMU's machine for a VM node (default: microvm)").choices([
        "microvm",
        "pc",
      ]),
    )
    .option("--kvm", "run VM nodes with KVM, and do not emulate their CPU")
    .hook("preAction", (command) => {
      const { vmMachine, kvm } = command.opts();
      if (vmMachine) process.env.AMBIENCE_VM_MACHINE = vmMachine;
      if (kvm) process.env.AMBIENCE_KVM = "1";
    });
}

addListenerOptions(liveVerb("studio [dir]", "open the IDE on a project"), "hub-")
  .option("--port <n>", "the port; 0 picks a free one", wholeNumber(65535))
  .option("--no-open", "do not open a browser")
  .option("--example", "open your own copy of the greenhouse example")
  .action(async (dir, options) => (await import("./verbs/studio.ts")).studio(dir, options));

addLabVerbs(program);
addAgentVerb(program);

program
  .command("new <dir>")
  .description("make a project from a template")
  .addOption(
    new Option("--template <name>", "what it starts with")
      .choices(["greenhouse", "empty"])
      .default("greenhouse"),
  )
  .action(async (dir, options) => (await import("./verbs/new.ts")).newProject(dir, options));

program
  .command("import <folder>")
  .description("make a project from a deployment in the original Ambience's Python manifests")
  .requiredOption("-o, --out <dir>", "where the project goes; it must be missing or empty")
  .option("-I, --include <dir>", "where lidl imports are; may be repeated", collect)
  .action(async (dir, options) => (await import("./verbs/import.ts")).importProject(dir, options));

projectVerb("export [dir]", "print a project as a Python manifest of the original Ambience")
  .option("-o, --out <dir>", "write it to a missing or empty folder, with the project's sources")
  .action(async (dir, options) => (await import("./verbs/export.ts")).exportProject(dir, options));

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
  .action(async (options) => (await import("./verbs/worker.ts")).worker(options));

program
  .command("doctor")
  .description("show what is installed and what is missing")
  .option("--json", "print JSON")
  .action(async (options) => (await import("./verbs/doctor.ts")).doctor(options));

program
  .command("keys")
  .description("manage the project's key")
  .command("rotate [dir]")
  .description("make a new key: this voids every token, and every board needs flashing again")
  .option("--abandon-field", "go on though the project is deployed: its agents and releases go too")
  .action(async (dir, options) => (await import("./verbs/keys.ts")).rotate(dir, options));

projectVerb("check [dir-or-file]", "check a project or one .lidl file, without compiling")
  .option("-I, --include <dir>", "where a .lidl file's imports are; may be repeated", collect)
  .action(async (target, options) => (await import("./verbs/check.ts")).check(target, options));

program
  .command("fmt [dir-or-file...]")
  .description("format lidl files, manifests, service.yaml files and scenarios")
  .option("--check", "change nothing, and fail if anything would change")
  .action(async (targets, options) => (await import("./verbs/fmt.ts")).fmt(targets, options));

program
  .command("lsp")
  .description("serve lidl and YAML to an editor, by the Language Server Protocol")
  .option("--stdio", "talk over standard input and output, as it always does")
  .addOption(new Option("--clientProcessId <pid>", "end when that process does").hideHelp())
  .option("-I, --include <dir>", "where a lone .lidl file's imports are; may be repeated", collect)
  .action(async (options) => (await import("./verbs/lsp.ts")).lsp(options));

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
  .action(async (file, options) => (await import("./verbs/gen.ts")).gen(file, options));

projectVerb("plan [dir]", "show the groups, and the way that each call takes")
  .option("--json", "print JSON")
  .action(async (dir, options) => (await import("./verbs/plan.ts")).plan(dir, options));

buildingVerb("build [dir]", "make one image for each node")
  .option("--sim", "make the simulator's images: every node as wasm")
  .option("--json", "print JSON")
  .action(async (dir, options) => (await import("./verbs/build.ts")).build(dir, options));

liveVerb("test [dir]", "run the scenarios in tests/")
  .addOption(new Option("--on <where>", "where they run").choices(["sim", "live"]).default("sim"))
  .addOption(seedOption())
  .option("--trace <file>", "write what happens, as one JSON object a line")
  .option("--perfetto <file>", "write the calls and packets as a trace for ui.perfetto.dev")
  .action(async (dir, options) => (await import("./verbs/test.ts")).test(dir, options));

program
  .command("lesson")
  .description("work on a lesson for the teaching lab")
  .command("check [dir]")
  .description("show that its starter fails and its solution passes")
  .option("--runner <name>", "how the compiler is run")
  .option("--no-sandbox", "simulate in this process, without the lab's limits")
  .hook("preAction", (command) => checkRunner(command.opts().runner))
  .action(async (dir, options) => (await import("./verbs/lesson.ts")).checkLesson(dir, options));

buildingVerb("compare [dir]", "run one scenario under each placement of some instances")
  .requiredOption("--move <instance>", "an instance to place; may be repeated", collect)
  .option("--to <place>", "a node or group to try; may be repeated (default: every node)", collect)
  .option("--scenario <name>", "which one of tests/ to run, if there are several")
  .addOption(
    new Option("--by <measure>", "what to rank by")
      .choices(["latency", "radio", "traffic", "energy"])
      .default("latency"),
  )
  .option("--request <instance.procedure>", "the request to time (default: all)")
  .addOption(seedOption())
  .option("--no-fit", "do not build boards' real images to see whether they fit")
  .option("--apply", "write the best placement to the manifest")
  .option("--json", "print JSON")
  .action(async (dir, options) => (await import("./verbs/compare.ts")).compare(dir, options));

liveVerb("run [dir]", "start the cluster and print its logs, until Ctrl-C")
  .option("--trace", "keep the latest traces, for `stats`")
  .action(async (dir, options) => (await import("./verbs/run.ts")).run(dir, options));

projectVerb("call <words...>", "call a procedure of the cluster that `run` has started")
  .usage("[options] [dir] INSTANCE.PROCEDURE [NAME=VALUE... | JSON]")
  .option("--within <time>", "the deadline, such as 500ms; 5s by default")
  .option("--trace", "also show the calls that it causes, on every node")
  .addOption(
    new Option("--field", "call the deployed cluster instead, through its hub").conflicts([
      "trace",
      "deployment",
    ]),
  )
  .action(async (words, options) => (await import("./verbs/call.ts")).call(words, options));

projectVerb("stats [dir]", "show the metrics and latest traces of what `run` has started")
  .option("--traces <n>", "how many traces", wholeNumber(100), 5)
  .option("--json", "print JSON")
  .action(async (dir, options) => (await import("./verbs/stats.ts")).stats(dir, options));

addFieldVerbs(program, checkRunner);

projectVerb(
  "token [dir] [instance]",
  "print a token for an instance, or narrow, explain or revoke one",
)
  .usage("[dir] INSTANCE [options]\n       ambience token [dir] --narrow TOKEN [options]")
  .option("--allow <procedure>", "a procedure that it allows; may be repeated", collect)
  .option("--expires <time>", "how long it lasts, such as 1h or 30d; for ever by default")
  .option("--where <constraint>", "such as 'level <= 80' or 'set: level <= 80'", collect)
  .option("--range <range>", "such as level=0..80 or set:level=..80", collect)
  .option("--from-node <node>", "the node that calls must come from")
  .option("--from-address <block>", "the REST client's address, such as 10.0.0.0/8")
  .option("--holder <name>", "the identity whose token must come with it")
  .addOption(new Option("--identity <name>", "mint an identity token instead").conflicts("narrow"))
  .option("--narrow <token>", "derive a weaker one, with no key; - reads standard input")
  .addOption(
    new Option("--explain <token>", "say what one allows; - reads standard input").conflicts([
      ...["narrow", "identity", "allow", "expires", "where", "range"],
      ...["fromNode", "fromAddress", "holder"],
    ]),
  )
  .addOption(
    new Option(
      "--revoke <token>",
      "end one and all that derive from it; - reads standard input",
    ).conflicts([
      ...["explain", "narrow", "identity", "allow", "expires", "where", "range"],
      ...["fromNode", "fromAddress", "holder"],
    ]),
  )
  .action(async (dir, instance, options) =>
    (await import("./verbs/token.ts")).token(dir, instance, options),
  );

process.on("uncaughtException", exitOnFailure);
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : exitStatus.usage);
  exitOnFailure(error);
}
