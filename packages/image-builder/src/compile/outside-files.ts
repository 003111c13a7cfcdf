import { posix } from "node:path";
import { BuildFailure, errorAt } from "../build-failure.ts";
import { WHERE_HEADERS_GO } from "./common-mistakes.ts";
import type { ServiceSources } from "./compiler-output.ts";
import { findInSources } from "./source-search.ts";

/** Stands for the kernel's folder, whose path may hold quotes. No real path has this character. */
const KERNEL = "/\0/";

/**
 * A file that is not in a job's key could change behind the cache's back. `lists` are what clang
 * wrote for `-MMD -MV`: every file read but the standard headers, in quotes if it has a space.
 */
export function refuseOutsideFiles(lists: string[], kernel: string, service: ServiceSources): void {
  const isOutside = (path: string) => /^(\/|\.\.\/)/.test(path) && !path.startsWith(KERNEL);
  const outside = lists
    .flatMap((list) => list.replaceAll(`${kernel}/`, KERNEL).match(/"[^"]*"|\S+/g) ?? [])
    .map((word) => posix.normalize(word.replaceAll('"', "")))
    .find(isOutside);
  if (outside === undefined) return;
  const at =
    findInSources(service.sources, /(?<=#\s*include\s*)["<](\/|(\.\.\/){3}).*[">]/) ??
    service.definition.location;
  const message = `'${outside}' is outside the project's services`;
  throw new BuildFailure([errorAt(at, "outside-file", message, WHERE_HEADERS_GO)]);
}
