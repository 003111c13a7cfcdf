import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";

export interface ProcessEntry {
  pid: number;
  command: string;
}

/** From /proc, as a small system has no `ps`. */
function liveProcesses(): (ProcessEntry & { parent: number })[] {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
    try {
      const [, state, parent] = /^State:\t(\w).*^PPid:\t(\d+)/ms.exec(read("status")) ?? [];
      const command = read("cmdline").replaceAll("\0", " ").trimEnd();
      return state === "Z" ? [] : [{ pid: Number(pid), parent: Number(parent), command }];
    } catch {
      // It ended meanwhile.
      return [];
    }
  });
}

/** The node processes and emulators that `root` has started, at any depth. */
export function hostsUnder(
  root = process.pid,
  kind = /node-process\.js|ambience-node |ambience-vm |renode/i,
): ProcessEntry[] {
  const all = liveProcesses();
  const family = all.filter(({ parent }) => parent === root);
  for (const { pid } of family) family.push(...all.filter(({ parent }) => parent === pid));
  return family.filter(({ command }) => kind.test(command));
}

export function processOf(node: string, root = process.pid): number {
  const found = hostsUnder(root).find(({ command }) => command.endsWith(`.js ${node}`));
  if (!found) throw new Error(`No process runs ${node}.`);
  return found.pid;
}

export async function expectAllToEnd(processes: ProcessEntry[]): Promise<void> {
  const survivors = () => liveProcesses().filter(({ pid }) => processes.some((p) => p.pid === pid));
  await expect.poll(survivors, { timeout: 60_000 }).toEqual([]);
}
