// What several verbs have in common.

import { type Command, Option } from "commander";
import { wholeNumber } from "./whole-number.ts";

export function seedOption(): Option {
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

export function projectVerb(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--deployment <file>", "the manifest, such as deployment-edge.yaml");
}

export function addRunnerOption(command: Command): Command {
  return command
    .option("--runner <name>", "how the compiler is run: direct, bubblewrap or container")
    .hook("preAction", () => checkRunner(command.opts().runner));
}

export function buildingVerb(program: Command, name: string, description: string): Command {
  return addRunnerOption(projectVerb(program, name, description));
}

/** The flags set the variables, which is where a live cluster looks, in the studio's server too. */
export function liveVerb(program: Command, name: string, description: string): Command {
  return buildingVerb(program, name, description)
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
