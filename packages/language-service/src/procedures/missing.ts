// The procedures that a service's class lacks, and the edit that adds them.

import { cppName, type Procedure } from "@ambience/lidl-lang";
import { type ProjectFiles, procedureStub, type ServiceDefinition } from "@ambience/manifest-model";
import { TextDocument } from "vscode-languageserver-textdocument";
import type * as lsp from "vscode-languageserver-types";
import { type CppClass, readCpp } from "./cpp-classes.ts";

export interface MissingProcedures {
  service: ServiceDefinition;
  procedures: Procedure[];
  /** The file that has the class. */
  path: string;
  edit: lsp.TextEdit;
}

function classNamed(classes: CppClass[], written: string): CppClass | undefined {
  const wanted = written.replace(/^::/, "");
  return (
    classes.find(({ name }) => name === wanted) ??
    classes.find(({ name }) => name.endsWith(`::${wanted}`))
  );
}

/** Nothing if they cannot be known. Its own private members count: a second would not compile. */
function namesTakenIn(own: CppClass, classes: CppClass[]): Set<string> | undefined {
  const names = new Set(own.name.split("::").slice(-1));
  const family = new Set([own]);
  for (const each of family) {
    if (each.isOpaque) return undefined;
    for (const { name, isPublic } of each.members) if (isPublic || each === own) names.add(name);
    for (const written of each.publicBases) family.add(classNamed(classes, written) ?? own);
  }
  return names;
}

/** At the end of the public members, in the file's own indentation and line ends. */
function insertion(text: string, { section, end }: CppClass, stubs: Procedure[]): lsp.TextEdit {
  const upTo = section?.end ?? end;
  const at = text.slice(0, upTo).trimEnd().length;
  const closing = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", end) + 1))?.[0] ?? "";
  const members = text.slice(section?.start ?? at, at);
  const indent = /\n([ \t]+)\S/.exec(members)?.[1] ?? `${closing}  `;
  const step = indent.slice(closing.length) || "  ";
  const lines = stubs.flatMap((stub, index) => [
    ...(index > 0 || members !== "" ? [""] : []),
    ...procedureStub(stub, step).map((line) => indent + line),
  ]);
  const label = section ? [] : ["", `${closing} public:`];
  const restOfLine = text.slice(at, upTo).includes("\n") ? [] : [closing];
  const newText = ["", ...label, ...lines, ...restOfLine].join(
    text.includes("\r\n") ? "\r\n" : "\n",
  );
  const position = TextDocument.create("", "cpp", 0, text).positionAt(at);
  return { range: { start: position, end: position }, newText };
}

function missingFrom(service: ServiceDefinition, files: ProjectFiles): MissingProcedures[] {
  const sources = [...files]
    .filter(([path]) => path.startsWith(`${service.folder}/`) && /\.(cpp|h|hh|hpp|hxx)$/.test(path))
    .map(([path, text]) => readCpp(path, text));
  if (!sources.every((source) => source !== undefined)) return [];
  const main = sources.find(({ registered }) => registered);
  const classes = [main, ...sources].flatMap((source) => source?.classes ?? []);
  const own = classNamed(classes, main?.registered ?? "");
  const taken = own && namesTakenIn(own, classes);
  const procedures = service.implements.procedures.filter(({ name }) => !taken?.has(cppName(name)));
  if (!own || !taken || procedures.length === 0) return [];
  const edit = insertion(files.get(own.path) ?? "", own, procedures);
  return [{ service, procedures, path: own.path, edit }];
}

export function missingProcedures(
  files: ProjectFiles,
  services: readonly ServiceDefinition[],
): MissingProcedures[] {
  return services.flatMap((service) => missingFrom(service, files));
}
