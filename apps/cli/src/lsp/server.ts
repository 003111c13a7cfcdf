// The protocol's side of the language service.

import { resolve } from "node:path";
import { RenameRefused } from "@ambience/language-service";
import * as lsp from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { slashed } from "../arguments/paths.ts";
import { fitCompletions, fitHover, fitOutline } from "./fitting.ts";
import { allReferences, renameInAll } from "./importers.ts";
import { pathOf } from "./paths.ts";
import { Publisher } from "./publisher.ts";
import { type Member, type Settings, Workspace } from "./workspace.ts";

const capabilities: lsp.ServerCapabilities = {
  positionEncoding: lsp.PositionEncodingKind.UTF16,
  textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: [":", "<", '"', "/"] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentSymbolProvider: true,
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
  documentFormattingProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

export function serve(connection: lsp.Connection, searchPaths: string[]): void {
  const documents = new lsp.TextDocuments(TextDocument);
  const settings: Settings = { searchPaths: searchPaths.map(slashed), workspaceFolders: [] };
  const now = () => new Workspace(documents.all(), settings);
  const publisher = new Publisher(connection, now);
  let phase: "starting" | "running" | "ending" = "starting";
  let client: lsp.TextDocumentClientCapabilities = {};

  connection.onInitialize(({ rootUri, ...given }) => {
    const folders = given.workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    settings.workspaceFolders = folders.map((uri) => pathOf(uri));
    settings.searchPaths.push(...includesOf(given.initializationOptions, settings));
    client = given.capabilities?.textDocument ?? {};
    phase = "running";
    const renameProvider = client.rename?.prepareSupport ? { prepareProvider: true } : true;
    return { capabilities: { ...capabilities, renameProvider }, serverInfo: { name: "ambience" } };
  });
  connection.onInitialized(() => {
    connection.onNotification(lsp.DidChangeWorkspaceFoldersNotification.type, ({ event }) => {
      const [added, removed] = [event.added.map(folderPath), event.removed.map(folderPath)];
      const kept = settings.workspaceFolders.filter((folder) => !removed.includes(folder));
      settings.workspaceFolders = [...kept, ...added];
    });
  });
  connection.onShutdown(() => {
    phase = "ending";
    publisher.stop();
  });

  const refresh = (uri?: string) => {
    if (phase === "running") publisher.refresh(uri);
  };
  documents.onDidOpen(({ document }) => refresh(document.uri));
  documents.onDidChangeContent(() => refresh());
  documents.onDidSave(() => refresh());
  documents.onDidClose(() => refresh());
  connection.onDidChangeWatchedFiles(() => refresh());

  /** A request about one document. `isValid` judges the rest of its parameters. */
  function about<Params extends { textDocument: { uri: string } }, Result>(
    answer: (member: Member, params: Params, workspace: Workspace) => Result,
    isValid: (params: Params) => boolean = () => true,
  ) {
    return async (params: Params): Promise<NonNullable<Result> | null> => {
      if (phase === "starting") fail(lsp.ErrorCodes.ServerNotInitialized, "send initialize first");
      if (phase === "ending") fail(lsp.ErrorCodes.InvalidRequest, "the server is shut down");
      if (!lsp.TextDocumentIdentifier.is(params?.textDocument) || !isValid(params)) {
        fail(lsp.ErrorCodes.InvalidParams, "a parameter is missing or has the wrong type");
      }
      const workspace = now();
      const member = await workspace.find(params.textDocument.uri);
      try {
        return (member && answer(member, params, workspace)) ?? null;
      } catch (error) {
        if (error instanceof RenameRefused) fail(lsp.LSPErrorCodes.RequestFailed, error.message);
        throw error;
      }
    };
  }

  function atPosition<Params extends lsp.TextDocumentPositionParams, Result>(
    answer: (member: Member, params: Params, workspace: Workspace) => Result,
  ) {
    return about(answer, ({ position }) => lsp.Position.is(position));
  }

  connection.onCompletion(
    atPosition(({ unit, path }, { position }) =>
      fitCompletions(unit.service.completion(path, position), client),
    ),
  );
  connection.onHover(
    atPosition(({ unit, path }, { position }) =>
      fitHover(unit.service.hover(path, position), client),
    ),
  );
  connection.onDefinition(
    atPosition(({ unit, path }, { position }) => unit.service.definition(path, position)),
  );
  connection.onReferences(
    atPosition((member, { position, context }: lsp.ReferenceParams, workspace) =>
      allReferences(workspace, member, position, context?.includeDeclaration ?? true),
    ),
  );
  connection.onDocumentSymbol(
    about(({ unit, path }, { textDocument }) =>
      fitOutline(unit.service.outline(path), textDocument.uri, client),
    ),
  );
  connection.onDocumentFormatting(about(({ unit, path }) => unit.service.format(path)));
  connection.onCodeAction(
    about(
      ({ unit, path }, { range, context }: lsp.CodeActionParams) => {
        // An editor that asks for another kind on saving applies whatever it gets.
        const isWanted = context?.only?.some((kind) => kind === "" || kind === "quickfix") ?? true;
        return isWanted ? unit.service.quickFixes(path, range) : [];
      },
      ({ range }) => lsp.Range.is(range),
    ),
  );
  connection.onPrepareRename(
    atPosition(({ unit, path }, { position }) => unit.service.prepareRename(path, position)),
  );
  connection.onRenameRequest(
    about(
      (member, { position, newName }: lsp.RenameParams, workspace) => {
        const { edit, note } = renameInAll(workspace, member, position, newName);
        if (note) {
          const message: lsp.ShowMessageParams = { type: lsp.MessageType.Info, message: note };
          void connection.sendNotification(lsp.ShowMessageNotification.type, message);
        }
        return edit;
      },
      ({ position, newName }) => lsp.Position.is(position) && typeof newName === "string",
    ),
  );

  documents.listen(connection);
  connection.listen();
}

const folderPath = ({ uri }: lsp.WorkspaceFolder) => pathOf(uri);

function fail(code: number, message: string): never {
  throw new lsp.ResponseError(code, message);
}

/** `{ include: [DIR] }` does what `-I` does, for clients that cannot pass arguments. */
function includesOf(options: { include?: unknown } | null | undefined, settings: Settings) {
  return [options?.include]
    .flat()
    .filter((folder) => typeof folder === "string")
    .map((folder) => slashed(resolve(settings.workspaceFolders[0] ?? ".", folder)));
}
