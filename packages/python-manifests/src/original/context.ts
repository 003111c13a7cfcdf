import { nearest } from "@ambience/lidl-lang";
import { quote } from "@ambience/manifest-model/yaml";
import { type Budget, Fault, type Problems } from "../problems.ts";
import type { Text } from "../python/values.ts";
import type { Loaded } from "./load.ts";
import type { ArgumentReader } from "./reader.ts";

/** What resolving a deployment works with. */
export interface Context extends Loaded {
  read: ArgumentReader;
  problems: Problems;
  budget: Budget;
  /** The papers print only a part of a deployment, so in their spelling some names may be undeclared. */
  isExcerpt: boolean;
}

export function didYouMean(name: string, known: Iterable<string>): string | undefined {
  const near = nearest(name, [...known].slice(0, 1000));
  return near === undefined ? undefined : `did you mean ${quote(near)}?`;
}

/** The hint for what an `.ambience` folder would declare. */
export function missingFolders({ hasSharedFiles }: Context): string | undefined {
  return hasSharedFiles ? undefined : "no .ambience folder was found above the deployment's";
}

export function undeclared(what: string, name: Text, known: Iterable<string>, otherwise?: string) {
  const code = `unknown-${what.replaceAll(" ", "-")}`;
  const hint = didYouMean(name.value, known) ?? otherwise;
  return new Fault(name.at, code, `unknown ${what} ${quote(name.value)}`, hint);
}
