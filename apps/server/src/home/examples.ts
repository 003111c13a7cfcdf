import { join } from "node:path";
import { defaultDeployment, emptyManifest } from "@ambience/manifest-model";
import type { ProjectCard } from "@ambience/studio-api";
import { copyOf, type NewFiles } from "../project/create.ts";
import { ProjectFolder } from "../project/folder.ts";
import { projectsIn } from "../project/listing.ts";
import { examplesDirectory } from "../project/templates.ts";
import { Refusal } from "../refusal.ts";
import { cardOf } from "./cards.ts";

let cards: Promise<ProjectCard[]> | undefined;

export function exampleCards(): Promise<ProjectCard[]> {
  cards ??= projectsIn(examplesDirectory).then((names) =>
    Promise.all(names.map((name) => cardOf(join(examplesDirectory, name)))),
  );
  return cards;
}

/** Of a copy of an example, or of an empty project. */
export async function startingFiles(example: string | undefined): Promise<NewFiles> {
  if (example === undefined) return new Map([[defaultDeployment, emptyManifest]]);
  if (!(await projectsIn(examplesDirectory)).includes(example)) {
    throw new Refusal(404, `There is no example ${JSON.stringify(example)}.`);
  }
  return copyOf(await ProjectFolder.open(join(examplesDirectory, example)));
}
