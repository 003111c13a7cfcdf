import { readFileSync } from "node:fs";
import { bytesByNode } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { loadScenario, type Plan } from "@ambience/manifest-model";
import { type Cluster, runScenario, Simulation } from "@ambience/wasm-node";
import { expect } from "vitest";
import { imagesOf, keyring, planOf } from "../../../../kernel/test/support/projects.ts";
import { trial } from "../../../../kernel/test/support/trial.ts";
import { checkLive, LiveCluster } from "../../src/index.ts";

/** The kernel's test services: `front` on `near` calls `worker` on `far`. */
export async function buildTrial(topology: string, sim = false) {
  const files = trial(`format: 1${topology}
instances:
  front: { service: front, in: near, deps: { worker: worker } }
  worker: { service: worker, in: far, config: { suffix: "?!" } }
  bystander: { service: worker, in: far, config: { suffix: "" } }
`);
  const images = await imagesOf(files, { sim });
  const plan = planOf(files);
  expect(checkLive(plan)).toEqual([]);
  return { plan, keyring, images: bytesByNode(images) };
}

/** Runs a file of `scenarios/`. */
export async function expectScenario(name: string, plan: Plan, cluster: Cluster, where?: string) {
  const text = readFileSync(new URL(`../scenarios/${name}.yaml`, import.meta.url), "utf8");
  const { scenario, diagnostics } = loadScenario(`${name}.yaml`, text, plan);
  if (!scenario) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
  const failure = await runScenario(cluster, scenario);
  expect(failure && formatDiagnostic(failure), where).toBeUndefined();
}

/** The same, and then it stops the cluster. */
export async function expectToPass(name: string, plan: Plan, cluster: Cluster, where: string) {
  try {
    await expectScenario(name, plan, cluster, where);
  } finally {
    await cluster.stop();
  }
}

export async function expectToPassBothWays(topology: string, ...names: string[]): Promise<void> {
  const simulated = { ...(await buildTrial(topology, true)), seed: 1 };
  const live = await buildTrial(topology);
  for (const name of names) {
    await expectToPass(name, live.plan, await Simulation.start(simulated), "simulated");
    await expectToPass(name, live.plan, await LiveCluster.start(live), "live");
  }
}

export const pairOn = (kind: string, near: string, far: string) => `
networks:
  link: { kind: ${kind} }
nodes:
  near: { platform: ${near}, networks: [link] }
  far: { platform: ${far}, networks: [link] }`;
