import { type Command, Option } from "commander";

export function addAgentVerb(program: Command): void {
  program
    .command("agent")
    .description("run the nodes that a hub orders for this machine, until Ctrl-C")
    .option("--enrol <code>", "join a hub, which is needed only once; - reads standard input")
    .addOption(
      new Option("--enrol-file <file>", "the same, with the code in a file").conflicts("enrol"),
    )
    .option("--state <dir>", "where it keeps its enrolment, images and nodes' storage")
    .option("--emulate-boards", "run its boards in the emulator, to try it with no hardware")
    .addOption(
      new Option("--systemd-unit", "print a systemd unit for this installation, and end").conflicts(
        ["enrol", "enrolFile", "state", "emulateBoards"],
      ),
    )
    .action(async (options) => (await import("../verbs/agent.ts")).agent(options));
}
