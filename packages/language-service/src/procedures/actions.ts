import { placesOf } from "@ambience/lidl-lang";
import * as lsp from "vscode-languageserver-types";
import type { Analysis } from "../analysis.ts";
import { missingProcedures } from "./missing.ts";

/** Offered in an interface's declaration, and in the files of a service that implements it. */
export function procedureActions(
  { files, unplaced }: Analysis,
  path: string,
  range: lsp.Range,
  uriOf: (path: string) => string,
): lsp.CodeAction[] {
  const { schema, services } = unplaced();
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
