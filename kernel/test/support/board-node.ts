import { LiveCluster } from "@ambience/live-cluster";
import type { ProjectFiles } from "@ambience/manifest-model";
import type { NodeEvent } from "@ambience/wasm-node";
import { logsIn, plainly, requestFor } from "./calls.ts";
import { imagesOf, keyring, planOf } from "./projects.ts";

/** The owner keeps a deadline by the wall clock, however slowly the emulator runs. */
const withinMicros = 120_000_000;

/** Runs a project's one board in Renode, until `cluster.stop()`. */
export async function startBoardNode(files: ProjectFiles, outputDirectory?: string) {
  const [image] = await imagesOf(files, { sim: false, outputDirectory });
  const events: NodeEvent[] = [];
  const waiting = new Set<() => void>();
  const cluster = await LiveCluster.start({
    plan: planOf(files),
    images: new Map([[image.node, image.bytes.image]]),
    keyring,
    onEvent(event) {
      events.push(event);
      for (const check of waiting) check();
    },
  });
  const eventsOf = (kind: NodeEvent["type"]) => events.filter(({ type }) => type === kind);
  return {
    cluster,
    image,
    events,
    eventsOf,
    logs: () => logsIn(events),
    /** Resolves once there has been an event of that kind. */
    until: (kind: NodeEvent["type"]) =>
      new Promise<void>((resolve) => {
        const check = () => eventsOf(kind).length > 0 && resolve();
        waiting.add(check);
        check();
      }),
    /** The value, or "error NAME". */
    call: (target: string, values = {}) =>
      cluster.call(requestFor(target, values, withinMicros)).then(plainly),
  };
}
