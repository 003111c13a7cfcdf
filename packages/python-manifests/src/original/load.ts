// Reads a deployment's files in the original's order, into one namespace.

import { topOf } from "@ambience/lidl-lang";
import { type Budget, Fault, type Problems } from "../problems.ts";
import { pythonFunctions } from "../python/builtins.ts";
import { Namespace } from "../python/namespace.ts";
import { Statements } from "../python/statements.ts";
import { parsePython } from "../python/syntax.ts";
import { thing, type Value } from "../python/values.ts";
import { join, pythonFilesIn, type Sources, upwardFrom } from "../sources.ts";
import { builtInPython } from "./built-in.ts";
import { builtInFile, Declarations, dslNames } from "./dsl.ts";

export interface Loaded {
  declared: Declarations;
  names: ReadonlyMap<string, Value>;
  /** Whether any `.ambience` folder had a Python file. */
  hasSharedFiles: boolean;
  /** The path of each file, by the name that messages give it. */
  paths: ReadonlyMap<string, string>;
}

export function loadFolder(
  sources: Sources,
  folder: string,
  problems: Problems,
  budget: Budget,
): Loaded | undefined {
  const { tree } = sources;
  const own = pythonFilesIn(tree, folder);
  if (own.length === 0) {
    const hint = "name the folder of one deployment: the one whose files call deploy()";
    throw new Fault(topOf(tree.show(folder)), "no-manifests", "there is no .py file here", hint);
  }
  const above = upwardFrom(folder).reverse();
  const shared = above.flatMap((each) => pythonFilesIn(tree, join(each, ".ambience")));
  const paths = new Map([...shared, ...own].map((path) => [tree.show(path), path]));
  const scripts = [...paths].map(([file, path]) =>
    problems.attempt(() => parsePython(file, sources.text(path), budget)),
  );
  if (problems.failed) return undefined;

  const declared = new Declarations();
  const space = new Namespace(problems, budget);
  const home = topOf(builtInFile);
  const dsl = dslNames(declared, (at, why) => space.tell(at, why));
  const ambictl = thing("module", dsl, home);
  ambictl.fields.set("ambidecl", ambictl);
  for (const [name, value] of [...pythonFunctions(budget, home), ...dsl]) {
    space.names.set(name, value);
  }
  space.names.set("ambictl", ambictl);

  const statements = new Statements(space, ambictl);
  statements.run(parsePython(builtInFile, builtInPython, budget));
  for (const [index, script] of scripts.entries()) {
    space.isShared = index < shared.length;
    if (script) statements.run(script);
  }
  return { declared, names: space.names, hasSharedFiles: shared.length > 0, paths };
}
