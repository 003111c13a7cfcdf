import { spawn } from "node:child_process";
import { once } from "node:events";
import type { BuiltImage } from "@ambience/image-builder";
import type { Plan, ProjectFiles } from "@ambience/manifest-model";
import { LiveOwner, type NodeEvent, SerialLine } from "@ambience/wasm-node";
import { onTestFinished } from "vitest";
import { logsIn, plainly, requestFor } from "./calls.ts";
import { imagesOf, ownerKey, planOf } from "./projects.ts";

/** Builds a project's first node, and runs it until the test ends, with its owner on stdio. */
export async function startChildNode(
  files: ProjectFiles,
  commandFor: (image: string, built: BuiltImage) => string[] | Promise<string[]>,
  { nodes, plan = planOf(files) }: { nodes?: string[]; plan?: Plan } = {},
) {
  const [built] = await imagesOf(files, { sim: false, nodes, plan });
  const { node, file, bytes } = built;
  const [program, ...words] = await commandFor(file, built);
  const child = spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "close");
  const events: NodeEvent[] = [];
  const owner = new LiveOwner({
    plan,
    images: new Map([[node, bytes.image]]),
    ownerKey,
    send: (_node, message) => child.stdin.write(SerialLine.encode("owner", message)),
    onEvent: (event) => events.push(event),
  });
  const line = new SerialLine((_channel, message) => owner.receive(node, message));
  child.stdout.on("data", (bytes) => line.receive(bytes));
  child.stdin.on("error", () => {});
  onTestFinished(async () => {
    owner.close();
    child.kill("SIGKILL");
    await ended;
  });
  await owner.status(node);

  return {
    child,
    ended,
    events,
    owner,
    /** The value, or "error NAME". */
    call: (target: string, values = {}, withinMicros = 20_000_000) =>
      owner.call(requestFor(target, values, withinMicros)).then(plainly),
    logs: () => logsIn(events),
    crashes: () => events.filter((event) => event.type === "crashed"),
  };
}
