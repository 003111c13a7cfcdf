// What a new project starts from: nothing, or one of the examples.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defaultDeployment, emptyManifest } from "@ambience/manifest-model";
import { Refusal } from "../refusal.ts";
import { copyOf, type NewFiles } from "./create.ts";
import { ProjectFolder } from "./folder.ts";
import { projectsIn } from "./listing.ts";

export const examplesDirectory = fileURLToPath(new URL("../../../../examples", import.meta.url));

export async function templateFiles(name = "empty"): Promise<NewFiles> {
  if (name === "empty") return new Map([[defaultDeployment, emptyManifest]]);
  const examples = await projectsIn(examplesDirectory);
  if (!examples.includes(name)) {
    const known = ["empty", ...examples].join(", ");
    throw new Refusal(404, `There is no template ${JSON.stringify(name)}. There are: ${known}.`);
  }
  return copyOf(await ProjectFolder.open(join(examplesDirectory, name)));
}
