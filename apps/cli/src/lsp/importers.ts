// Outside a project, a name is also used by files that the open one knows nothing of: its importers.

import { firstOfEach } from "@ambience/basics";
import type { Location, Position, TextEdit, WorkspaceEdit } from "vscode-languageserver";
import type { Member, Workspace } from "./workspace.ts";

/** The name at `position`, and then the same name in every other unit that has its definition. */
function viewsOf(workspace: Workspace, member: Member, position: Position) {
  const { unit, path } = member;
  const definitions = unit.root === undefined ? unit.service.definition(path, position) : [];
  const others = definitions.flatMap(({ uri, range }) =>
    workspace.asImported(uri).map((other) => ({ ...other, position: range.start })),
  );
  return [{ ...member, position }, ...others];
}

function withoutRepeats<T>(items: T[]): T[] {
  return firstOfEach(items, (item) => JSON.stringify(item));
}

export function allReferences(
  workspace: Workspace,
  member: Member,
  at: Position,
  withDeclaration: boolean,
): Location[] {
  if (member.unit.service.references(member.path, at).length === 0) return [];
  return withoutRepeats(
    viewsOf(workspace, member, at).flatMap(({ unit, path, position }) =>
      unit.service.references(path, position, withDeclaration),
    ),
  );
}

export function renameInAll(
  workspace: Workspace,
  member: Member,
  at: Position,
  name: string,
): { edit: WorkspaceEdit; note?: string } {
  const results = viewsOf(workspace, member, at).map(({ unit, path, position }) =>
    unit.service.rename(path, position, name),
  );
  const changes: Record<string, TextEdit[]> = {};
  for (const [uri, edits] of results.flatMap(({ edit }) => Object.entries(edit.changes ?? {}))) {
    changes[uri] = withoutRepeats([...(changes[uri] ?? []), ...edits]);
  }
  return { edit: { changes }, note: results[0]?.note };
}
