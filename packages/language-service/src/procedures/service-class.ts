// Finds the class that implements a service.

import type { ProjectFiles, ServiceDefinition } from "@ambience/manifest-model";
import { type CppClass, readCpp } from "./cpp-classes.ts";

export const isHeader = (path: string) => /^services\/.*\.(h|hh|hpp|hxx)$/.test(path);

export function cppFilesOf({ folder }: ServiceDefinition, files: ProjectFiles) {
  return [...files].filter(
    ([path]) => path.startsWith(`${folder}/`) && (isHeader(path) || path.endsWith(".cpp")),
  );
}

export function classNamed(classes: CppClass[], written: string): CppClass | undefined {
  const wanted = written.replace(/^::/, "");
  return (
    classes.find(({ name }) => name === wanted) ??
    classes.find(({ name }) => name.endsWith(`::${wanted}`))
  );
}

/** `classes` are all those of its folder. Nothing while one of its files has an unclosed bracket. */
export function classOf(service: ServiceDefinition, files: ProjectFiles) {
  const sources = cppFilesOf(service, files).map(([path, text]) => readCpp(path, text));
  if (!sources.every((source) => source !== undefined)) return undefined;
  const main = sources.find(({ registered }) => registered);
  const classes = [main, ...sources].flatMap((source) => source?.classes ?? []);
  const own = classNamed(classes, main?.registered ?? "");
  return own && { own, classes };
}
