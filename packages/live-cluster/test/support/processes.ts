import { execFileSync } from "node:child_process";
import { expect } from "vitest";

export interface ProcessEntry {
  pid: number;
  command: string;
}

function liveProcesses(): (ProcessEntry & { parent: number })[] {
  const listing = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,args="]).toString();
  return [...listing.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)].map((row) => ({
    pid: Number(row[1]),
    parent: Number(row[2]),
    command: row[3] ?? "",
  }));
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
