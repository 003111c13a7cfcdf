// Whether a tab's memory is flat over an hour of virtual time.

import { execFileSync } from "node:child_process";
import { type Browser, type CDPSession, chromium, expect } from "@playwright/test";
import { meshFiles } from "../../e2e/support/mesh.ts";
import { ServedProject } from "../../e2e/support/project.ts";
import { Studio } from "../../e2e/support/studio.ts";
import { ensureChromium } from "../../scripts/chromium.ts";
import type { Suite } from "../harness/suite.ts";

/** Enough that kernels and groups are swapped in and out. */
const nodeCount = 15;

type HeapUsage = { usedSize: number; backingStorageSize: number };

/** Playwright has no session for a worker, so its messages go through the browser's. */
async function heapOf(session: CDPSession, targetId: string): Promise<number> {
  const { sessionId } = await session.send("Target.attachToTarget", { targetId });
  const ask = <T>(method: string) =>
    new Promise<T>((resolve, reject) => {
      const onMessage = ({ message }: { message: string }) => {
        const { id, result, error } = JSON.parse(message);
        // The target also sends events, which have no id.
        if (id === undefined) return;
        session.off("Target.receivedMessageFromTarget", onMessage);
        if (error) reject(new Error(`${method}: ${error.message}`));
        else resolve(result);
      };
      session.on("Target.receivedMessageFromTarget", onMessage);
      const message = JSON.stringify({ id: 1, method });
      void session.send("Target.sendMessageToTarget", { sessionId, message });
    });
  await ask("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await ask<HeapUsage>("Runtime.getHeapUsage");
  await session.send("Target.detachFromTarget", { sessionId });
  return usedSize + backingStorageSize;
}

/** In MiB. The process's figure also has the wasm memories and the DOM. */
async function weigh(browser: Browser) {
  const session = await browser.newBrowserCDPSession();
  const { targetInfos } = await session.send("Target.getTargets");
  const heapIn = async (type: string) => {
    let bytes = 0;
    for (const { targetId } of targetInfos.filter((each) => each.type === type)) {
      bytes += await heapOf(session, targetId);
    }
    return bytes / 2 ** 20;
  };
  const [page, workers] = [await heapIn("page"), await heapIn("worker")];
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const residentKiB = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(id)])));
  await session.detach();
  return { page, workers, process: Math.max(...residentKiB) / 1024 };
}

async function weighAt(minute: number, studio: Studio, browser: Browser) {
  await expect.poll(() => studio.seconds(), { timeout: 0 }).toBeGreaterThan(minute * 60);
  await studio.button("Pause").click();
  const weights = await weigh(browser);
  await studio.button("Resume").click();
  return weights;
}

const parts = [
  { part: "page", key: "page-heap-60-vs-10-min", label: "The page's heap" },
  { part: "workers", key: "worker-heap-60-vs-10-min", label: "The workers' heaps" },
  { part: "process", key: "process-60-vs-10-min", label: "The whole process" },
] as const;

export const measure: Suite = async () => {
  const project = await ServedProject.create("empty");
  const browser = await chromium.launch({ executablePath: await ensureChromium() });
  try {
    for (const [path, text] of Object.entries(meshFiles(nodeCount)))
      await project.write(path, text);
    await project.serve();
    const studio = new Studio(await browser.newPage(), project.url);
    await studio.open();
    await studio.running();
    await studio.field("Speed").selectOption("1000×");
    const early = await weighAt(10, studio, browser);
    const late = await weighAt(60, studio, browser);
    return {
      figures: parts.flatMap(({ part, key, label }) => [
        { label: `${label} at 10 minutes`, unit: "MiB", values: [early[part]] },
        { key, label: "At 60, over that", values: [late[part] / early[part]] },
      ]),
    };
  } finally {
    await browser.close();
    await project.remove();
  }
};
