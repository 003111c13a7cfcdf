import { normalizePath } from "../check/imports.ts";

/** The ways for `from` to import `target`: the one by a search path is absent if there is none. */
export function importPaths(from: string, target: string, searchPaths: string[]) {
  const path = normalizePath(target).replace(/\.lidl$/, "");
  const [here, there] = [normalizePath(from).split("/").slice(0, -1), path.split("/")];
  while (here.length > 0 && there.length > 1 && here[0] === there[0]) {
    here.shift();
    there.shift();
  }
  const folder = searchPaths
    .map((each) => `${normalizePath(each)}/`)
    .find((each) => path.startsWith(each));
  return {
    relative: ("../".repeat(here.length) || "./") + there.join("/"),
    searched: folder && path.slice(folder.length),
  };
}
