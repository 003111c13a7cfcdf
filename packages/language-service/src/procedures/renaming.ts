// A procedure's name in C++: its member function, and the calls through `deps`. What cannot be told
// from another name without a compiler is left alone, for the build to report.

import { cppName, type Interface } from "@ambience/lidl-lang";
import type { ProjectFiles, ServiceDefinition } from "@ambience/manifest-model";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver-types";
import { codeOf } from "./cpp-code.ts";
import { classOf, cppFilesOf } from "./service-class.ts";

export interface ProcedureRenaming {
  from: string;
  to: string;
  /** Whether an interface has that very procedure, as its own or from a base. */
  isIn(service: Interface): boolean;
}

const unqualified = (name: string) => String.raw`\b${name}(?<!(?:\.|->|::)\s*${name})`;

/** The pattern of the member's uses, unless either name may mean something else in the folder. */
function memberUses(service: ServiceDefinition, files: ProjectFiles, from: string, to: string) {
  const { own, classes = [] } = classOf(service, files) ?? {};
  const declaring = (wanted: string) =>
    classes.filter(({ members }) => members.some(({ name }) => name === wanted));
  const owners = new Set(declaring(from).map(({ name }) => name));
  if (!own || owners.size !== 1 || !owners.has(own.name)) return [];
  const className = own.name.replace(/.*::/, "");
  // The member would hide a function of the new name, and its calls might still compile.
  const hidden = new RegExp(String.raw`${unqualified(to)}\s*[(<]`);
  const isHiding = cppFilesOf(service, files).some(([, text]) => hidden.test(codeOf(text)));
  if (isHiding || to === className || declaring(to).some(({ name }) => name === own.name)) {
    return [];
  }
  return [
    String.raw`${unqualified(from)}(?=\s*\()`,
    String.raw`\b(?:this\s*->|${className}\s*::)\s*${from}\b`,
  ];
}

/** Also matches `ae::within(1s, deps.slot).name(`. */
const callsThrough = (slot: string, name: string) =>
  String.raw`\bdeps\s*\.\s*${cppName(slot)}\s*(?:\)\s*)?\.\s*${name}(?=\s*\()`;

/** By path. Comments and strings stay as they are. */
export function cppRenaming(
  files: ProjectFiles,
  services: readonly ServiceDefinition[],
  renaming: ProcedureRenaming,
): [path: string, edits: lsp.TextEdit[]][] {
  const [from, to] = [cppName(renaming.from), cppName(renaming.to)];
  return services.flatMap((service) => {
    const slots = service.needs.filter((need) => renaming.isIn(need.interface));
    // Each ends with the name.
    const patterns = [
      ...slots.map(({ slot }) => callsThrough(slot, from)),
      ...(renaming.isIn(service.implements) ? memberUses(service, files, from, to) : []),
    ];
    if (patterns.length === 0) return [];
    const uses = new RegExp(patterns.join("|"), "g");
    return cppFilesOf(service, files).flatMap(([path, text]): [string, lsp.TextEdit[]][] => {
      const document = TextDocument.create(path, "cpp", 0, text);
      const edits = Array.from(codeOf(text).matchAll(uses), ({ 0: use, index }) => {
        const end = index + use.length;
        const range = {
          start: document.positionAt(end - from.length),
          end: document.positionAt(end),
        };
        return lsp.TextEdit.replace(range, to);
      });
      return edits.length > 0 ? [[path, edits]] : [];
    });
  });
}
