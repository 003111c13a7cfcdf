import { bytesByNode, ImageBuilder } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import type { Cluster } from "@ambience/wasm-node";
import { onTestFinished } from "vitest";
import { LiveCluster } from "../../src/index.ts";
import { scratchFolder } from "./greenhouse.ts";
import { planBetween } from "./plans.ts";

export async function buildBetween(topology: string) {
  const { plan, files } = planBetween(topology);
  const builder = await ImageBuilder.open({});
  const result = await builder.build({
    plan,
    files,
    outputDirectory: await scratchFolder(),
    sim: false,
  });
  if (!result.ok) throw new Error(result.diagnostics.map(formatDiagnostic).join("\n"));
  return {
    plan,
    keyring: result.keyring,
    images: bytesByNode(result.images),
    identities: new Map(result.images.map(({ node, identity }) => [node, identity])),
  };
}

export async function startBetween(topology: string): Promise<LiveCluster> {
  const cluster = await LiveCluster.start(await buildBetween(topology));
  onTestFinished(() => cluster.stop());
  return cluster;
}

/** Gives a function that calls as the owner, and answers the value or the name of the error. */
export function callsTo(cluster: Cluster) {
  return async (instance: string, procedure: string, values = {}, withinMicros = 60e6) => {
    const outcome = await cluster.call({ instance, procedure, with: values, withinMicros });
    return outcome.ok ? outcome.value : outcome.error;
  };
}

/** The probe's next reading, which counts up from 16, by way of the thermostat. Or the error. */
export const readAcross = (cluster: Cluster, withinMicros?: number) =>
  callsTo(cluster)("thermostat", "average", { samples: 1 }, withinMicros);
