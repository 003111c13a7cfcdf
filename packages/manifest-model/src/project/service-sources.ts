// Which of a project's files the compiler reads for a service.

import { normalizePath } from "@ambience/lidl-lang";
import type { ProjectFiles } from "./types.ts";

/** An `#include "..."`: all that is before its path, and the path. */
export const includes = /^(\uFEFF?[ \t]*#[ \t]*include[ \t]*")(.+?)(?=")/gm;

export const includedFile = (from: string, written: string) =>
  normalizePath(`${from}/../${written}`);

/** A service's translation units, and all of the project that the compiler may read for them. */
export function sourcesIn(folder: string, project: ProjectFiles) {
  const units = [...project.keys()]
    .filter((path) => path.startsWith(`${folder}/`) && path.endsWith(".cpp"))
    .sort();
  return { units, sources: withHeaders(units, folder, project) };
}

/** Adds the service's own headers, and those of other services that it includes by name. */
function withHeaders(units: string[], folder: string, project: ProjectFiles): Map<string, string> {
  const isOwnHeader = (path: string) => path.startsWith(`${folder}/`) && !/\.(yaml|md)$/.test(path);
  const wanted = new Set([...units, ...[...project.keys()].filter(isOwnHeader).sort()]);
  const sources = new Map<string, string>();
  for (const path of wanted) {
    const text = project.get(path)?.replace(/^\uFEFF/, "");
    if (text === undefined) continue;
    sources.set(path, text.replaceAll("\r\n", "\n"));
    for (const [, , written = ""] of text.matchAll(includes))
      wanted.add(includedFile(path, written));
  }
  return sources;
}
