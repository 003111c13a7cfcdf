import { readdirSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Keyring } from "@ambience/caplets";
import { type BuildRequest, bytesByNode, ImageBuilder } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { isProjectFile, loadProject, type ProjectFiles } from "@ambience/manifest-model";
import { type NodeEvent, Simulation, type SimulationOptions } from "@ambience/wasm-node";
import { onTestFinished } from "vitest";
import { logsIn, plainly, requestFor } from "./calls.ts";

export function readProject(url: URL, changes: Record<string, string> = {}): Map<string, string> {
  const root = fileURLToPath(url);
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).filter(isProjectFile);
  const texts = paths.map((path) => [path, readFileSync(join(root, path), "utf8")] as const);
  return new Map([...texts, ...Object.entries(changes)]);
}

export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "ambience-test-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export function planOf(files: ProjectFiles) {
  const { plan, diagnostics } = loadProject(files);
  if (!plan) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
  return plan;
}

/** Every test project has the same keys. */
export const projectKey = new Uint8Array(32).fill(7);
export const keyring = new Keyring(projectKey);
export const ownerKey = (node: string) => keyring.ownerKey(node);

let builder: Promise<ImageBuilder> | undefined;

export async function build(files: ProjectFiles, options: Partial<BuildRequest> = {}) {
  builder ??= ImageBuilder.open();
  const outputDirectory = options.outputDirectory ?? (await scratchFolder());
  return (await builder).build({
    plan: planOf(files),
    files,
    sim: true,
    projectKey,
    ...options,
    outputDirectory,
  });
}

export async function imagesOf(files: ProjectFiles, options: Partial<BuildRequest> = {}) {
  const result = await build(files, options);
  if (!result.ok) throw new Error(result.diagnostics.map(formatDiagnostic).join("\n"));
  return result.images;
}

export async function wasmImagesOf(files: ProjectFiles) {
  return bytesByNode(await imagesOf(files));
}

export async function simulate(
  files: ProjectFiles,
  seed = 1,
  prebuilt?: Map<string, Uint8Array>,
  options: Partial<SimulationOptions> = {},
) {
  const images = prebuilt ?? (await wasmImagesOf(files));
  const events: NodeEvent[] = [];
  const onEvent = (event: NodeEvent) => events.push(event);
  const plan = planOf(files);
  const simulation = await Simulation.start({ plan, images, seed, onEvent, ...options });
  return {
    simulation,
    events,
    /** The value, or "error NAME". */
    call: (target: string, values = {}, withinMicros?: number) =>
      simulation.call(requestFor(target, values, withinMicros)).then(plainly),
    /** The same, but it leaves time to the test. */
    begin: (target: string, values = {}, withinMicros?: number) =>
      simulation.begin(requestFor(target, values, withinMicros)).then(plainly),
    logs: () => logsIn(events),
  };
}
