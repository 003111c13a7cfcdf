import { placesOf } from "@ambience/lidl-lang";
import { loadProject, type ProjectFiles } from "@ambience/manifest-model";
import * as lsp from "vscode-languageserver-types";
import { missingProcedures } from "./missing.ts";

/** Offered in an interface's declaration, and in the files of a service that implements it. */
export function procedureActions(
  files: ProjectFiles,
  path: string,
  range: lsp.Range,
  uriOf = (path: string) => path,
): lsp.CodeAction[] {
  // No manifest is named, since planning would take most of the time.
  const { schema, services } = loadProject(files, { deployment: "" });
  const concerned = services.filter(
    (service) =>
      path.startsWith(`${service.folder}/`) ||
      placesOf(schema, service.implements).some(
        ({ whole: { file, start, end } }) =>
          file === path && start.line <= range.end.line + 1 && range.start.line < end.line,
      ),
  );
  return missingProcedures(files, concerned).map(({ procedures, path: target, edit }) => {
    const [first, second] = procedures;
    const what = second ? `${procedures.length} missing procedures` : `\`${first?.name}\``;
    return {
      title: `Add ${what} to ${target.split("/").at(-1)}`,
      kind: lsp.CodeActionKind.QuickFix,
      edit: { changes: { [uriOf(target)]: [edit] } },
    };
  });
}
