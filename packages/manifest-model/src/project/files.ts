// Which files make up a project.

import { compareNames } from "../names.ts";
import type { ProjectFiles } from "./types.ts";

export const defaultDeployment = "deployment.yaml";

const manifestPath = /^deployment(-[^/]+)?\.yaml$/;
const interfacePath = /^interfaces\/.+\.lidl$/;
const scenarioPath = /^tests\/[^/]+\.ya?ml$/;
const picturePath = /^pictures\/[^/]+\.pgm$/;
const projectPaths = [
  manifestPath,
  interfacePath,
  scenarioPath,
  picturePath,
  /^layout(-[^/]+)?\.json$/,
  /^services\/[^/]+\/(service\.yaml|.+\.(cpp|h|hh|hpp|hxx|inc|inl|ipp))$/,
  /\.md$/,
];

/** Whether a relative path may be read or saved as part of a project. */
export function isProjectFile(path: string): boolean {
  // A colon would start a drive or a stream on Windows.
  if (path.length > 1024 || /[\\:\p{Cc}]/u.test(path)) return false;
  const plain = (part: string) => part !== "" && !part.startsWith(".") && part !== "node_modules";
  return path.split("/").every(plain) && projectPaths.some((pattern) => pattern.test(path));
}

export const isManifestFile = (path: string) => manifestPath.test(path) && isProjectFile(path);

export const isInterfaceFile = (path: string) => interfacePath.test(path);
export const isServiceFile = (path: string) => /^services\/[^/]+\/service\.yaml$/.test(path);

function matching(files: ProjectFiles, pattern: RegExp): string[] {
  return [...files.keys()].filter((path) => pattern.test(path)).sort(compareNames);
}

export const manifestFiles = (files: ProjectFiles) => matching(files, manifestPath);
export const interfaceFiles = (files: ProjectFiles) => matching(files, interfacePath);
export const pictureFiles = (files: ProjectFiles) => matching(files, picturePath);
export const scenarioFiles = (files: ProjectFiles) => matching(files, scenarioPath);

/** For a path that is no project file's, the one that its author must have meant, if any. */
export function intendedPath(path: string): string | undefined {
  const meant = path
    .replace(/\.txt$/i, "")
    .replace(/^(interfaces|services|tests|pictures)(?=\/)|^(deployment|layout)|\.\w+$/gi, lower)
    .replace(/\.yml$/, ".yaml")
    .replace(/\.(cc|cxx)$/, ".cpp")
    .replace(/(?<=\/)service\.yaml$/i, lower);
  return !isProjectFile(path) && isProjectFile(meant) && !meant.endsWith(".md") ? meant : undefined;
}

const lower = (text: string) => text.toLowerCase();

/** The manifests that a name in a scenario may stand for. */
export function deploymentsNamed(text: string): string[] {
  const names = [text, `${text}.yaml`, `deployment-${text}.yaml`];
  return text === "default" ? [...names, defaultDeployment] : names;
}
