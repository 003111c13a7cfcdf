// From a change to the camera trap's detector, to a checked answer from a new simulation.

import { deepStrictEqual } from "node:assert";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { ImageBuilder } from "@ambience/image-builder";
import { named, type ProjectFiles } from "@ambience/manifest-model";
import { type NodeEvent, Simulation } from "@ambience/wasm-node";
import { buildProject, edited, readProject } from "../harness/project.ts";
import { inTurns, millisecondsOf, ratios } from "../harness/rounds.ts";
import type { Suite } from "../harness/suite.ts";
import { bareBuilder } from "./floor.ts";

const ROUNDS = 9;
const SOURCE = "services/detector/detector.cpp";
const LOG_LINE = "no animal in this frame";
const PLACEMENT = "service: detector\n    in: camera";

/** `in` is the manifest's. */
const places = {
  home: { in: "camera", node: "camera" },
  // The dearest move, as the group that it joins must be compiled and linked again.
  shared: { in: "store", node: "cloud" },
  alone: { in: "edge", node: "edge" },
};

type Version = { files: ProjectFiles; node: string; text: string };

/** The detector logs those `parts` in place of its own line. */
function versionOf(
  example: ProjectFiles,
  place: keyof typeof places,
  ...parts: (string | number)[]
): Version {
  const logged = parts.map((part) => JSON.stringify(part)).join(", ");
  const source = edited(example, SOURCE, `"${LOG_LINE}"`, logged);
  const placement = PLACEMENT.replace("camera", places[place].in);
  const files = edited(source, "deployment.yaml", PLACEMENT, placement);
  return { files, node: places[place].node, text: parts.join(" ") };
}

/** The detector's log line shows that the answer came from this code, on this node. */
async function answer(builder: ImageBuilder, outputDirectory: string, version: Version) {
  const { files, node, text } = version;
  const { plan, images } = await buildProject(files, { builder, outputDirectory, sim: true });
  const logged: Pick<Version, "node" | "text">[] = [];
  const onEvent = (event: NodeEvent) => {
    if (event.type === "log" && event.instance === "detection") {
      logged.push({ node: event.node, text: event.text });
    }
  };
  const simulation = await Simulation.start({ plan, images, onEvent });
  simulation.twins.set("camera.camera", "empty");
  const outcome = await simulation.call({ instance: "capture", procedure: "trigger", with: {} });
  deepStrictEqual([outcome.ok && outcome.value, logged], ["no_animal", [{ node, text }]]);
  await simulation.stop();
  return plan;
}

/** Gives what takes the cache back to how it is now. */
async function markCache(directory: string) {
  const kept = new Set(await readdir(directory));
  return async () => {
    const added = (await readdir(directory)).filter((name) => !kept.has(name));
    for (const name of added) await rm(join(directory, name), { recursive: true });
  };
}

export const measure: Suite = async (scratch) => {
  const example = await readProject("examples/camera-trap");
  const cacheDirectory = join(scratch, "cache");
  const builder = await ImageBuilder.open({ cacheDirectory });
  const output = join(scratch, "output");
  console.error("Building the camera trap with an empty cache");
  const plan = await answer(builder, output, versionOf(example, "home", LOG_LINE));
  const buildBare = await bareBuilder(scratch, named(plan.services, "detector"), example);
  const restoreCache = await markCache(cacheDirectory);

  // The number changes the instructions. A new string would change only the data, and the builder
  // and the host both keep what they have made of the same instructions.
  const inRound = (round: number, place: keyof typeof places) =>
    versionOf(example, place, "nothing in round", round);
  const turnaround = (version: Version) => millisecondsOf(() => answer(builder, output, version));
  const times = await inTurns(ROUNDS, {
    floor: (round) =>
      millisecondsOf(() => buildBare(inRound(round, "home").files.get(SOURCE) ?? "")),
    async edit(round) {
      await restoreCache();
      await answer(builder, output, versionOf(example, "home", LOG_LINE));
      return turnaround(inRound(round, "home"));
    },
    shared: (round) => turnaround(inRound(round, "shared")),
    alone: (round) => turnaround(inRound(round, "alone")),
  });
  await builder.close();

  const target = { atMost: 2.5 };
  return {
    figures: [
      {
        key: "edit-vs-floor",
        label: "From a changed line of C++ to an answer, over a bare compile and link",
        values: ratios(times.edit, times.floor),
        target,
      },
      {
        key: "move-vs-floor",
        label: "From a move to a new node to an answer, over a bare compile and link",
        values: ratios(times.shared, times.floor),
        target,
      },
      { label: "The bare compile and link", unit: "ms", values: times.floor },
      { label: "A changed line", unit: "ms", values: times.edit },
      { label: "A move into another node's group", unit: "ms", values: times.shared },
      { label: "A move to another node, in a group of its own", unit: "ms", values: times.alone },
    ],
  };
};
