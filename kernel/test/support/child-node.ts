import { spawn } from "node:child_process";
import { once } from "node:events";
import type { BuiltImage } from "@ambience/image-builder";
import type { ProjectFiles } from "@ambience/manifest-model";
import { LiveOwner, type NodeEvent, SerialLine } from "@ambience/wasm-node";
import { onTestFinished } from "vitest";
import { imagesOf, ownerKey, planOf } from "./projects.ts";

/** Builds a project's first node, and runs it until the test ends, with its owner on stdio. */
export async function startChildNode(
  files: ProjectFiles,
  commandFor: (image: string, built: BuiltImage) => string[] | Promise<string[]>,
  { trace = false, nodes = undefined as string[] | undefined } = {},
) {
  const [built] = await imagesOf(files, { sim: false, nodes });
  const { node, file, bytes } = built;
  const [program, ...words] = await commandFor(file, built);
  const child = spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "close");
  const events: NodeEvent[] = [];
  const owner = new LiveOwner({
    plan: planOf(files),
    images: new Map([[node, bytes.image]]),
    ownerKey,
    trace,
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
    file,
    owner,
    /** The value, or "error NAME". */
    async call(target: string, values = {}, withinMicros = 20_000_000) {
      const [, instance, procedure] = /^(.*)\.(.*)$/.exec(target);
      const outcome = await owner.call({ instance, procedure, with: values, withinMicros });
      return outcome.ok ? outcome.value : `error ${outcome.error}`;
    },
    logs: () => events.flatMap((event) => (event.type === "log" ? [event.text] : [])),
    crashes: () => events.filter((event) => event.type === "crashed"),
  };
}
