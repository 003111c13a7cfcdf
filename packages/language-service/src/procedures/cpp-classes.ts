// The classes of a C++ file, and the names of their members. No compiler is needed, so this also
// works in a page, on text that does not compile yet.

import { codeOf, type Statement, statementsOf } from "./cpp-code.ts";

export interface CppClass {
  /** With its namespaces and outer classes. */
  name: string;
  path: string;
  publicBases: string[];
  members: { name: string; isPublic: boolean }[];
  /** A macro or an `#include` declares members that are not listed. */
  isOpaque: boolean;
  /** Where its body ends. */
  end: number;
  /** Its last public section. */
  section?: { start: number; end: number };
}

const classHead = /(?<!\benum\s+)\b(class|struct)\s+([\w:]+)(?:\s+final)?\s*(?::([^:][\s\S]*))?$/;
const accessLabel = /\b(public|protected|private)\s*:(?!:)/g;

/** Without attributes and template arguments, and on one line. */
function withoutAsides(head: string): string {
  const asides = /\[\[[^[\]]*\]\]|\b(alignas|decltype|__attribute__)\s*\( *\)/g;
  const outer: string[] = [];
  let text = "";
  for (const part of head.replace(asides, " ").split(/([<>])/)) {
    if (part === "<") outer.push(text);
    text = part === ">" ? `${outer.pop() ?? text} ` : text + part;
  }
  return text.replace(/\s+/g, " ");
}

/** A function's name, or those of the variables or the type that a statement declares. */
function namesIn(head: string): string[] {
  const declaration = withoutAsides(head.replace(accessLabel, ""));
  // What follows a constructor's first braced initializer, or declares no member.
  if (/^\s*(,|friend\b|static_assert\b)/.test(declaration)) return [];
  const [before = ""] = declaration.split(/[(=[]|(?<!:):(?!:)/, 1);
  return before.split(",").flatMap((part) => /\b\w+(?=\s*$)/.exec(part)?.[0] ?? []);
}

function readBody({ statements, start, end }: NonNullable<Statement["body"]>, isStruct: boolean) {
  const members: CppClass["members"] = [];
  let isPublic = isStruct;
  let section = isPublic ? { start, end } : undefined;
  let isOpaque = false;
  for (const { head, start } of statements) {
    for (const { 0: label, 1: access, index } of head.matchAll(accessLabel)) {
      if (isPublic && section) section.end = start + index;
      isPublic = access === "public";
      if (isPublic) section = { start: start + index + label.length, end };
    }
    isOpaque ||= /^\s*[A-Z][A-Z\d_]+\s*(\(|$)/.test(head.replace(accessLabel, ""));
    members.push(...namesIn(head).map((name) => ({ name, isPublic })));
  }
  return { members, isOpaque, end, section };
}

function classesIn(path: string, statements: Statement[], scope: string): CppClass[] {
  return statements.flatMap(({ head, body }) => {
    if (!body) return [];
    const heading = withoutAsides(head);
    const namespace = /\bnamespace\b ?([\w:]*) ?$/.exec(heading)?.[1];
    if (namespace !== undefined) {
      return classesIn(path, body.statements, namespace ? `${scope}${namespace}::` : scope);
    }
    const [, keyword, own, bases = ""] = classHead.exec(heading) ?? [];
    if (!own) return [];
    const isStruct = keyword === "struct";
    const publicBases = bases
      .split(",")
      .filter((base) =>
        isStruct ? !/\b(private|protected)\b/.test(base) : /\bpublic\b/.test(base),
      )
      .flatMap((base) => base.match(/[\w:]+/g)?.at(-1) ?? []);
    const name = scope + own;
    const nested = classesIn(path, body.statements, `${name}::`);
    return [{ name, path, publicBases, ...readBody(body, isStruct) }, ...nested];
  });
}

/** `registered` is the class that the file gives to `AE_SERVICE`. */
export function readCpp(path: string, text: string) {
  const code = codeOf(text);
  const statements = statementsOf(code);
  const [, registered] = /\bAE_SERVICE\s*\(\s*([\w:]+)/.exec(code) ?? [];
  return statements && { classes: classesIn(path, statements, ""), registered };
}
