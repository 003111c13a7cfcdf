import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { defaultDeployment, isManifestFile, loadProject, nodeOf } from "@ambience/manifest-model";
import type { Outline, ProjectCard } from "@ambience/studio-api";
import { readTextFile } from "../project/disk.ts";
import { projectsIn } from "../project/listing.ts";
import { withinPlanningTime } from "../project/planning-time.ts";
import { examplesDirectory } from "../project/templates.ts";
import { Refusal } from "../refusal.ts";

const withoutMarks = (markdown: string) =>
  markdown
    .slice(0, 600)
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/[`*]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** A page's title, and its first paragraph of prose. */
export function introductionOf(markdown: string): Pick<ProjectCard, "title" | "about"> {
  const title = /^# +(.+)/m.exec(markdown)?.[1];
  const about = markdown
    .replace(/^#.*/gm, "")
    .split(/\n[ \t]*\n/)
    .map((block) => block.replace(/^\n+/, ""))
    .find((block) => /^(?!```|\[!)[^\s!|<>-]/.test(block));
  return { title: title && withoutMarks(title), about: about && withoutMarks(about) };
}

/** A longer manifest would make no useful picture, and is slow to read. */
const longestOutlined = 32_000;

function outlineOf(text: string): Outline | undefined {
  if (text.length > longestOutlined) return undefined;
  const { manifest } = loadProject(new Map([[defaultDeployment, text]]));
  if (!manifest) return undefined;
  return {
    networks: manifest.networks.map(({ name }) => name),
    nodes: manifest.nodes.map(({ name, platform, networks }) => ({
      name,
      platform,
      networks: networks.map((network) => network.name),
      instances: manifest.instances
        .filter((instance) => nodeOf(manifest, instance) === name)
        .map((instance) => instance.name),
    })),
  };
}

/** A tenant who has used up their share of the thread gets a card without its picture. */
function outlineFor(tenant: string | undefined, text: string): Outline | undefined {
  try {
    return withinPlanningTime(tenant, () => outlineOf(text));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function cardOf(directory: string, tenant?: string): Promise<ProjectCard> {
  const textOf = async (path: string) => {
    const file = await readTextFile(directory, path);
    return file && "stored" in file ? file.stored.text : "";
  };
  return {
    name: basename(directory),
    ...introductionOf(await textOf("README.md")),
    deployments: (await readdir(directory)).filter(isManifestFile).length,
    outline: outlineFor(tenant, await textOf(defaultDeployment)),
  };
}

let examples: Promise<ProjectCard[]> | undefined;

export function exampleCards(): Promise<ProjectCard[]> {
  examples ??= projectsIn(examplesDirectory).then((names) =>
    Promise.all(names.map((name) => cardOf(join(examplesDirectory, name)))),
  );
  return examples;
}
