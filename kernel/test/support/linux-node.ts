import { readFileSync } from "node:fs";
import type { ProjectFiles } from "@ambience/manifest-model";
import { vi } from "vitest";
import { startChildNode } from "./child-node.ts";

export const procFile = (pid: number, name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");

export async function startLinuxNode(files: ProjectFiles) {
  const node = await startChildNode(files, (executable) => [executable]);
  const pid = node.child.pid as number;
  return {
    ...node,
    pid,
    /** Oldest first. */
    groupPids: () => procFile(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number),
  };
}

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000 });
