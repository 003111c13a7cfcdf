import { isBuiltin } from "../check/builtins.ts";
import { type Diagnostic, topOf } from "../diagnostic.ts";
import { nearest } from "../names.ts";
import { tokenize } from "../syntax/tokens.ts";
import { importPaths } from "./import-paths.ts";
import { after, before, spanning, touches } from "./places.ts";
import type { Symbols } from "./symbols.ts";
import { type Fix, syntaxFix } from "./syntax-fixes.ts";

/** For a problem that has one sure fix, other than the "did you mean" of its hint. */
export function fixFor(
  symbols: Symbols,
  problem: Diagnostic,
  importable: () => Iterable<string>,
): Fix | undefined {
  const { file, code } = problem;
  const { namespace = [] } = symbols.syntax.get(file) ?? {};
  const isType = (name: string) => isBuiltin(name) || !!symbols.scopes.find([name], namespace);
  if (code === "syntax") return syntaxFix(symbols.files.get(file) ?? "", problem, isType);
  if (code === "unknown-import" || code === "dropped-folders") {
    return importFix(symbols, problem, importable());
  }
  if (code === "misplaced-import") return moveImport(symbols, problem);
  return code === "enum-range" ? widenEnum(symbols, problem) : undefined;
}

const stemOf = (path: string) => path.replace(/^.*\/|\.(lidl|ya?ml)$/g, "");

function importFix(symbols: Symbols, problem: Diagnostic, importable: Iterable<string>) {
  const { file, start } = problem;
  const written = symbols.syntax.get(file)?.imports.find(({ at }) => touches(at, start));
  const others = [...importable].filter((other) => other !== file);
  const stem = written && nearest(stemOf(written.text), others.map(stemOf));
  const [target, rival] = others.filter((other) => stemOf(other) === stem);
  if (!written || !target || rival) return undefined;
  const { relative, searched } = importPaths(file, target, symbols.searchPaths);
  const path = written.text.startsWith(".") ? relative : (searched ?? relative);
  const text = `"${path}${written.text.endsWith(".lidl") ? ".lidl" : ""}"`;
  return { title: `Change to ${text}`, edits: [{ at: written.at, text }] };
}

function moveImport(symbols: Symbols, { file, start }: Diagnostic): Fix | undefined {
  const tokens = tokenize(file, symbols.files.get(file) ?? "");
  const index = tokens.findIndex(({ kind, at }) => kind === "path" && touches(at, start));
  const [keyword, path, end] = tokens.slice(index - 1, index + 2);
  const declaration = symbols.syntax.get(file)?.declarations[0];
  const first = tokens.findIndex(
    ({ at }) => declaration && touches(before(at), declaration.at.start),
  );
  if (!keyword || !path || !end) return undefined;
  // Not right before the first declaration, which would part it from its comments.
  const last = tokens[first - 1];
  const top = topOf(file);
  const line = `import ${path.text};`;
  const added = last ? { at: after(last.at), text: `\n${line}` } : { at: top, text: `${line}\n` };
  const edits = [added, { at: spanning(keyword.at, end.at), text: "" }];
  return { title: "Move the import to the top", edits };
}

function widenEnum(symbols: Symbols, { file, start, hint = "" }: Diagnostic): Fix | undefined {
  const base = /: (\w+)`$/.exec(hint)?.[1];
  const owner = symbols.syntax.get(file)?.declarations.find(({ at }) => touches(at, start));
  if (!base || !owner) return undefined;
  const at = spanning(after(owner.name.at), (owner.base ?? owner.name).at);
  return { title: `Change the base to \`${base}\``, edits: [{ at, text: ` : ${base}` }] };
}
