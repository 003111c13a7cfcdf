// What a rename in lidl means for the services' C++.

import { cppName } from "@ambience/lidl-lang";
import type { Definition } from "@ambience/lidl-lang/editor";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Analysis } from "./analysis.ts";
import { isLibrarysInterface } from "./library.ts";
import { codeOf } from "./procedures/cpp-code.ts";
import { cppRenaming } from "./procedures/renaming.ts";
import { cppFilesOf } from "./procedures/service-class.ts";

const maxNamedFiles = 3;

/** Only a procedure is followed. The `note` tells the user where the old word is left. */
export function renameInCpp(analysis: Analysis, definition: Definition, to: string) {
  const { kind, name: from, symbols } = definition;
  const { files } = analysis;
  const [project] = analysis.projects().values();
  if (!project || kind === "parameter" || kind === "type parameter") return { edits: [] };
  const edits = cppRenaming(files, project.services, {
    from,
    to,
    isIn: (service) =>
      !isLibrarysInterface(service) && symbols.procedureOf(service.name, from) === definition,
  });

  const byPath = new Map(edits);
  const word = new RegExp(`\\b${cppName(from)}\\b`);
  const left = project.services
    .flatMap((service) => cppFilesOf(service, files))
    .filter(([path, text]) => {
      const document = TextDocument.create(path, "cpp", 0, text);
      return word.test(codeOf(TextDocument.applyEdits(document, byPath.get(path) ?? [])));
    })
    .map(([path]) => path);
  if (left.length === 0) return { edits };
  const more = left.length > maxNamedFiles ? ` and ${left.length - maxNamedFiles} more` : "";
  const named = left.slice(0, maxNamedFiles).join(", ");
  return { edits, note: `\`${from}\` is still in the C++ of ${named}${more}.` };
}
