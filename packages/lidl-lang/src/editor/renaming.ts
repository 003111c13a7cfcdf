// What lidl itself has against a new name.

import { limits } from "../limits.ts";
import { abbreviate } from "../names.ts";
import { reservedWords } from "../syntax/tokens.ts";
import { builtinDocs } from "./builtin-docs.ts";
import type { Definition } from "./symbols.ts";

/** Its message tells the user why. */
export class RenameRefused extends Error {}

export function describeDefinition({ kind, id }: Definition): string {
  return `the ${kind} \`${id.replace(/::$/, "").replace(/.*<(.*)>/, "$1")}\``;
}

export function requireRenamable(definition: Definition): void {
  const { id, kind, name, symbols } = definition;
  if (kind === "built-in type" || kind === "implicit type") {
    throw new RenameRefused(`\`${name}\` is part of the language, so it cannot be renamed.`);
  }
  const files = [...symbols.syntax.values()];
  if (id === "module::" && files.some(({ namespaceWords }) => namespaceWords.length === 0)) {
    throw new RenameRefused("`module` is the namespace of the files that name none.");
  }
}

export function requireFreeName(definition: Definition, name: string): void {
  const quoted = `\`${abbreviate(name)}\``;
  if (!/^[A-Za-z]\w*$/.test(name) || name.length > limits.nameLength) {
    const rule = `an ASCII letter, then letters, digits or \`_\`, and at most ${limits.nameLength} of them`;
    throw new RenameRefused(`${quoted} is not a name: a name is ${rule}.`);
  }
  if (reservedWords.includes(name)) throw new RenameRefused(`${quoted} is a reserved word.`);
  if (!isMember(definition) && builtinDocs.has(name)) {
    throw new RenameRefused(`${quoted} is a built-in type.`);
  }
  const rival = rivalOf(definition, name);
  if (rival && rival !== definition) {
    throw new RenameRefused(`${quoted} is taken by ${describeDefinition(rival)}.`);
  }
}

/** A field, a variant, an enum's member, a procedure or a parameter. */
export const isMember = ({ id }: Definition) => id.includes(".");

function rivalOf({ id, kind, name: old, symbols, declaration }: Definition, name: string) {
  const at = id.lastIndexOf(old);
  const renamed = id.slice(0, at) + name;
  if (kind === "type parameter") return symbols.get(`${renamed}>`);
  if (kind === "procedure") return symbols.procedureOf(declaration?.name ?? "", name);
  // A namespace and a declaration cannot share a name either.
  return symbols.get(renamed) ?? symbols.get(`${renamed}::`);
}
