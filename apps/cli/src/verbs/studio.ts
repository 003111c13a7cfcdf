import { join } from "node:path";
import { startServer } from "@ambience/server";
import { HubClient } from "@ambience/server/hub";
import { ProjectFolder, templateFiles } from "@ambience/server/project";
import open from "open";
import { dataDirectory } from "../arguments/data-directory.ts";
import { fillFolder, isVacant } from "../arguments/new-folder.ts";
import { findDeployment } from "../arguments/project.ts";
import type { BuildOptions } from "../building.ts";
import { interruptibly, whenAborted } from "../exit.ts";
import { type HubPrefixed, listenerWishes, withoutPrefix } from "../field/listener-options.ts";
import { printProgress } from "../output.ts";

interface StudioOptions extends BuildOptions, HubPrefixed {
  port?: number;
  open: boolean;
  example?: boolean;
}

export async function studio(dir: string | undefined, options: StudioOptions): Promise<void> {
  if (options.example && dir !== undefined) {
    throw new Error("Give a folder or --example, not both.");
  }
  const folder = await ProjectFolder.open(options.example ? await exampleCopy() : (dir ?? "."));
  if (await isVacant(folder.root)) await fillFolder(folder.root, await templateFiles("empty"));

  const hubListener = listenerWishes(withoutPrefix(options));
  const otherHub = await HubClient.find(folder.root);
  if (otherHub && Object.values(hubListener).some((wish) => wish !== undefined)) {
    console.error(
      `warning: This project has a hub already, in process ${otherHub.pid}, and the studio uses that one. The --hub- options do not change it: stop it first, or give them to \`ambience hub\`.`,
    );
  }
  const server = await startServer({
    directory: folder.root,
    deployment: await findDeployment(folder, options.deployment),
    projectsDirectory: projectsDirectory(),
    port: options.port,
    runner: options.runner,
    hubListener,
    onProgress: printProgress,
  });
  const interrupted = interruptibly(whenAborted);
  console.log(`Ambience Studio is at ${server.url}`);
  console.log(`The project is ${folder.root}. Ctrl-C stops the studio.`);
  if (server.hubFailure) console.error(`warning: ${server.hubFailure}`);
  else if (server.hubUrl) console.log(`Its hub waits for agents at ${server.hubUrl}`);
  if (options.open) {
    await open(server.url).catch(() =>
      console.error("No browser opened. Open the address in one."),
    );
  }
  await interrupted;
  await server.close();
  // An installation that a build began is safe to leave, and would keep us for minutes.
  process.exit();
}

/** Made once and then left alone, so that edits to the example last. */
async function exampleCopy(): Promise<string> {
  const directory = join(projectsDirectory(), "greenhouse");
  if (await isVacant(directory)) await fillFolder(directory, await templateFiles("greenhouse"));
  return directory;
}

function projectsDirectory(): string {
  return join(dataDirectory(), "ambience");
}
