import { strictEqual } from "node:assert";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ImageBuilder } from "@ambience/image-builder";
import { isProjectFile, loadProject, type ProjectFiles } from "@ambience/manifest-model";
import { Simulation } from "@ambience/wasm-node";
import { ratios } from "../harness/rounds.ts";
import type { Suite } from "../harness/suite.ts";
import { bareBuilder } from "./floor.ts";

const ROUNDS = 9;
const SOURCE = "services/thermostat/thermostat.cpp";
const MANIFEST = "deployment.yaml";

const root = fileURLToPath(new URL("../../examples/greenhouse", import.meta.url));
const read = (path: string) => readFileSync(join(root, path), "utf8");
const example: ProjectFiles = new Map(
  readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter(isProjectFile)
    .map((path) => [path, read(path)]),
);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** From changed text to a checked answer from a new simulation, in milliseconds. */
async function measureTurnaround(scratch: string) {
  const builder = await ImageBuilder.open({ cacheDirectory: join(scratch, "cache") });
  async function answer(files: ProjectFiles, expected: string) {
    const { plan } = loadProject(files);
    const outputDirectory = join(scratch, "output");
    const built = plan && (await builder.build({ plan, files, outputDirectory, sim: true }));
    if (!plan || !built?.ok) throw new Error("The example does not build.");
    const images = new Map(built.images.map(({ node, bytes }) => [node, bytes.image]));
    const simulation = await Simulation.start({ plan, images });
    const request = { instance: "thermostat", procedure: "advice", with: { room: "bed" } };
    const outcome = await simulation.call(request);
    strictEqual(outcome.ok && outcome.value, expected);
  }

  await answer(example, "heat bed");
  const thermostat = loadProject(example).services.find(({ name }) => name === "thermostat");
  if (!thermostat) throw new Error("The example has no thermostat.");
  const buildBare = await bareBuilder(scratch, thermostat);

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const source = read(SOURCE).replace('"heat "', `"heat ${round} "`);
    const edited = new Map(example).set(SOURCE, source);
    // A new name each round makes a group that no cache has seen.
    const manifest = read(MANIFEST).replace("in: tab", "in: drivers");
    const moved = new Map(edited).set(
      MANIFEST,
      manifest.replace(/(?<= )probe(?=:| })/g, `p${round}`),
    );
    rounds.push({
      floor: await timed(() => buildBare(source)),
      edit: await timed(() => answer(edited, `heat ${round} bed`)),
      move: await timed(() => answer(moved, `heat ${round} bed`)),
    });
  }
  return rounds;
}

export const measure: Suite = async (scratch) => {
  const rounds = await measureTurnaround(scratch);
  const floor = rounds.map((round) => round.floor);
  return {
    figures: (["edit", "move"] as const).map((change) => ({
      key: `${change}-vs-floor`,
      label: `From the ${change} to an answer, over a bare compile and link`,
      values: ratios(
        rounds.map((round) => round[change]),
        floor,
      ),
      target: { atMost: 2.5 },
    })),
  };
};
