// The project beside this file in Renode, which writes down each instruction that it executes.

import { strictEqual } from "node:assert";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Keyring } from "@ambience/caplets";
import { EmulatedBoard } from "@ambience/live-cluster";
import { LiveOwner, SerialLine } from "@ambience/wasm-node";
import { buildProject, readProject } from "../harness/project.ts";

type Driver = "add_pairs" | "sum_eights";

/** An answer to the owner's greeting takes as many instructions as ten calls, and tracing is slow. */
const GREETING_MILLISECONDS = 20_000;

export async function startBoard(scratch: string) {
  const projectKey = crypto.getRandomValues(new Uint8Array(32));
  const keyring = new Keyring(projectKey);
  const files = await readProject("bench/board/project");
  const { plan, images, built } = await buildProject(files, { sim: false, projectKey });
  const [[image], [node]] = [built, plan.nodes];
  if (!image || !node) throw new Error("The project has no board.");

  const emulator = await EmulatedBoard.start({ platform: node.platform, image: image.bytes.image });
  const owner = new LiveOwner({
    plan,
    images,
    ownerKey: (name) => keyring.ownerKey(name),
    send: (_node, message) => emulator.uart.write(SerialLine.encode("owner", message)),
    repeatMilliseconds: GREETING_MILLISECONDS,
  });
  const line = new SerialLine((_channel, message) => owner.receive(node.name, message));
  emulator.uart.on("data", (received) => line.receive(received));

  /** Gives the command while the CPU stands still, and says how much that has executed. */
  const executedAt = async (command: string) => {
    const printed = await emulator.monitor(
      "emulation PauseAll",
      `sysbus.cpu ${command}`,
      "sysbus.cpu ExecutedInstructions",
      "emulation StartAll",
    );
    return Number(/^\s*(0x[0-9A-F]+)\s*$/m.exec(printed)?.[1]);
  };

  return {
    image,
    stop() {
      owner.close();
      return emulator.stop();
    },

    /** The address of each instruction, from the owner's request to its answer. */
    async trace(procedure: Driver, calls: number): Promise<number[]> {
      await owner.status(node.name);
      const file = join(scratch, "trace.txt");
      const before = await executedAt(`CreateExecutionTracing "tracer" "${file}" PC`);
      const request = { instance: "client", procedure, with: { calls }, withinMicros: 60_000_000 };
      const outcome = await owner.call(request);
      strictEqual(outcome.ok ? outcome.value : outcome.error, calls, "An answer was wrong.");
      const after = await executedAt("DisableExecutionTracing");
      const addresses = (await readFile(file, "latin1")).trimEnd().split("\n").map(Number);
      await rm(file);
      strictEqual(addresses.length, after - before, "The trace and the CPU's own count differ.");
      return addresses;
    },
  };
}
