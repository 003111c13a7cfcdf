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

/** The probe's next reading, which counts up from 16, by way of the thermostat. Or the error. */
export async function readAcross(cluster: Cluster, withinMicros = 60e6) {
  const request = { instance: "thermostat", procedure: "average", with: { samples: 1 } };
  const outcome = await cluster.call({ ...request, withinMicros });
  return outcome.ok ? outcome.value : outcome.error;
}
