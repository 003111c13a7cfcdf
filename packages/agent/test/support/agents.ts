import { onTestFinished } from "vitest";
import { scratchFolder } from "../../../../kernel/test/support/projects.ts";
import { trial } from "../../../../kernel/test/support/trial.ts";
import { type AgentOptions, runAgent } from "../../src/index.ts";
import { StandInHub } from "./stand-in-hub.ts";

/** An agent in this process. Its nodes have processes of their own. */
export function startAgent(options: Pick<AgentOptions, "stateFolder"> & Partial<AgentOptions>) {
  const life = new AbortController();
  const warnings: string[] = [];
  const log = { note() {}, event() {}, warn: (text: string) => void warnings.push(text) };
  const ended = runAgent({ emulatesBoards: false, log, signal: life.signal, ...options });
  const stop = () => {
    life.abort();
    return ended.catch(() => {});
  };
  onTestFinished(stop);
  return { ended, stop, warnings };
}

export async function enrolledAgent() {
  const [hub, stateFolder] = [await StandInHub.start(), await scratchFolder()];
  return { hub, stateFolder, ...startAgent({ stateFolder, invited: hub.invitation }) };
}

const front = "services/front/front.cpp";

/** `front` on `near` calls `worker` on `far`, which also has `log` in its storage. */
export function pair({
  near = "linux",
  far = "linux",
  kind = "udp",
  suffix = "?!",
  more = "",
} = {}) {
  const files = trial(`format: 1
networks: { link: { kind: ${kind} } }
nodes:
  near: { platform: ${near}, networks: [link] }
  far: { platform: ${far}, networks: [link] }
instances:
  front: { service: front, in: near, deps: { worker: worker } }
  worker: { service: worker, in: far, config: { suffix: "${suffix}" } }
  log: { service: append_log, in: far, deps: { storage: local.storage } }
${more}`);
  // Its nap in the background would hold up every drain. This one says when it begins.
  const source = files
    .get(front)
    .replace("worker.nap(6000)", "worker.nap(0)")
    .replace(
      "{ co_return co_await deps.worker.nap(ms);",
      '{ ae::log("naps"); co_return co_await deps.worker.nap(ms);',
    );
  return files.set(front, source);
}
