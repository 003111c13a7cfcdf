// The procedures that a service's class lacks, and the edit that adds them.

import { cppName, type Procedure } from "@ambience/lidl-lang";
import { type ProjectFiles, procedureStub, type ServiceDefinition } from "@ambience/manifest-model";
import { TextDocument } from "vscode-languageserver-textdocument";
import type * as lsp from "vscode-languageserver-types";
import { once } from "../once.ts";
import { type CppClass, readCpp } from "./cpp-classes.ts";
import { classNamed, classOf, isHeader } from "./service-class.ts";

export interface MissingProcedures {
  service: ServiceDefinition;
  procedures: Procedure[];
  /** The file that has the class. */
  path: string;
  edit: lsp.TextEdit;
}

/** Nothing if they cannot be known. Its own private members count: a second would not compile. */
function namesTakenIn(own: CppClass, find: (name: string) => CppClass | undefined) {
  const names = new Set(own.name.split("::").slice(-1));
  const family = new Set<CppClass | undefined>([own]);
  for (const each of family) {
    if (!each || each.isOpaque) return undefined;
    for (const { name, isPublic } of each.members) if (isPublic || each === own) names.add(name);
    for (const base of each.publicBases) {
      if (!/^(::)?(ae|std)::|^service$/.test(base)) family.add(find(base));
    }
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
  const found = classOf(service, files);
  if (!found) return [];
  const { own, classes } = found;
  // A base may come from another service's header.
  const shared = once(() =>
    [...files].flatMap(([path, text]) => (isHeader(path) && readCpp(path, text)?.classes) || []),
  );
  const taken = namesTakenIn(
    own,
    (name) => classNamed(classes, name) ?? classNamed(shared(), name),
  );
  const procedures = service.implements.procedures.filter(({ name }) => !taken?.has(cppName(name)));
  if (!taken || procedures.length === 0) return [];
  const edit = insertion(files.get(own.path) ?? "", own, procedures);
  return [{ service, procedures, path: own.path, edit }];
}

export function missingProcedures(
  files: ProjectFiles,
  services: readonly ServiceDefinition[],
): MissingProcedures[] {
  return services.flatMap((service) => missingFrom(service, files));
}
