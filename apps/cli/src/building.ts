import { Keyring } from "@ambience/caplets";
import { type BuildRequest, type BuiltImage, ImageBuilder } from "@ambience/image-builder";
import {
  listRevoked,
  makeStateFolder,
  outputFolderName,
  type PlannedProject,
  projectKey,
} from "@ambience/server/project";
import { type ProjectOptions, printProblems } from "./arguments/project.ts";
import { interruptibly, ProjectFault } from "./exit.ts";
import { printProgress, showStatus } from "./output.ts";

export interface BuildOptions extends ProjectOptions {
  runner?: string;
}

type ImageOptions = BuildOptions & { sim?: boolean; replaceable?: boolean };

/** Gives a function that builds with the project's keys, and shows how far it has come. */
export async function openBuilder(
  { folder }: Pick<PlannedProject, "folder">,
  { runner, sim = false, replaceable }: ImageOptions,
) {
  const key = sim ? undefined : await projectKey(folder.root);
  const revoked = sim ? undefined : await listRevoked(folder.root);
  const builder = await ImageBuilder.open({ runner, onProgress: printProgress });
  return (request: Omit<BuildRequest, "sim">) =>
    builder
      .build({
        ...request,
        sim,
        replaceable,
        projectKey: key,
        revoked,
        onProgress: ({ message, done, total }) => showStatus(`[${done}/${total}] ${message}`),
      })
      .finally(() => showStatus(""));
}

/** Prints the compiler's problems, and fails if the build did. */
export async function buildImages(
  project: PlannedProject,
  options: ImageOptions,
): Promise<BuiltImage[]> {
  const { plan, files, folder } = project;
  const outputDirectory = await makeStateFolder(
    folder.root,
    outputFolderName(options.sim ?? false),
  );
  const build = await openBuilder(project, options);
  const result = await interruptibly((signal) => build({ plan, files, outputDirectory, signal }));
  printProblems(result.diagnostics);
  if (!result.ok) throw new ProjectFault();
  return result.images;
}

export async function keyringOf({ folder }: Pick<PlannedProject, "folder">): Promise<Keyring> {
  return new Keyring(await projectKey(folder.root));
}
