import { type Command, Option } from "commander";
import { collect } from "./collect.ts";
import { addRunnerOption, buildingVerb, liveVerb, projectVerb, seedOption } from "./shared.ts";
import { wholeNumber } from "./whole-number.ts";

/** Those that build a project, run it, or ask what runs. */
export function addRunningVerbs(program: Command): void {
  buildingVerb(program, "build [dir]", "make one image for each node")
    .option("--sim", "make the simulator's images: every node as wasm")
    .option("--json", "print JSON")
    .action(async (dir, options) => (await import("../verbs/build.ts")).build(dir, options));

  liveVerb(program, "test [dir]", "run the scenarios in tests/")
    .addOption(new Option("--on <where>", "where they run").choices(["sim", "live"]).default("sim"))
    .addOption(seedOption())
    .option("--trace <file>", "write what happens, as one JSON object a line")
    .option("--perfetto <file>", "write the calls and packets as a trace for ui.perfetto.dev")
    .action(async (dir, options) => (await import("../verbs/test.ts")).test(dir, options));

  const lesson = program.command("lesson").description("work on a lesson for the teaching lab");
  addRunnerOption(lesson.command("check [dir]"))
    .description("show that its starter fails and its solution passes")
    .option("--no-sandbox", "simulate in this process, without the lab's limits")
    .action(async (dir, options) => (await import("../verbs/lesson.ts")).checkLesson(dir, options));

  buildingVerb(program, "compare [dir]", "run one scenario under each placement of some instances")
    .requiredOption("--move <instance>", "an instance to place; may be repeated", collect)
    .option(
      "--to <place>",
      "a node or group to try; may be repeated (default: every node)",
      collect,
    )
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
    .action(async (dir, options) => (await import("../verbs/compare.ts")).compare(dir, options));

  liveVerb(program, "run [dir]", "start the cluster and print its logs, until Ctrl-C")
    .option("--trace", "keep the latest traces, for `stats`")
    .action(async (dir, options) => (await import("../verbs/run.ts")).run(dir, options));

  projectVerb(program, "call <words...>", "call a procedure of the cluster that `run` has started")
    .usage("[options] [dir] INSTANCE.PROCEDURE [NAME=VALUE... | JSON]")
    .option("--within <time>", "the deadline, such as 500ms; 5s by default")
    .option("--trace", "also show the calls that it causes, on every node")
    .addOption(
      new Option("--field", "call the deployed cluster instead, through its hub").conflicts([
        "trace",
        "deployment",
      ]),
    )
    .action(async (words, options) => (await import("../verbs/call.ts")).call(words, options));

  projectVerb(
    program,
    "stats [dir]",
    "show the metrics and latest traces of what `run` has started",
  )
    .option("--traces <n>", "how many traces", wholeNumber(100), 5)
    .option("--json", "print JSON")
    .action(async (dir, options) => (await import("../verbs/stats.ts")).stats(dir, options));
}
