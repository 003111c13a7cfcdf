import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import {
  createMessageConnection,
  type Diagnostic,
  type PublishDiagnosticsParams,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";
import { program } from "./command.ts";

/** Starts the real `ambience lsp`, and talks to it as an editor does. */
export function startEditor(...args: string[]) {
  const child = spawn(process.execPath, [program, "lsp", ...args]);
  const output = { stdout: Buffer.alloc(0), stderr: "" };
  child.stdout.on("data", (bytes) => {
    output.stdout = Buffer.concat([output.stdout, bytes]);
  });
  child.stderr.on("data", (bytes) => {
    output.stderr += bytes;
  });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const published = new Map<string, Diagnostic[]>();
  const news = new EventEmitter();
  connection.onNotification("textDocument/publishDiagnostics", (told: PublishDiagnosticsParams) => {
    published.set(told.uri, told.diagnostics);
    news.emit("published");
  });
  connection.listen();
  const notify = (method: string, params: object = {}) =>
    connection.sendNotification(method, params);

  return {
    child,
    output,
    ended: once(child, "close").then(([status]) => status),
    notify,
    request: <Result>(method: string, params: object = {}) =>
      connection.sendRequest<Result>(method, params),
    at: <Result>(method: string, uri: string, line: number, character: number, rest = {}) =>
      connection.sendRequest<Result>(`textDocument/${method}`, {
        textDocument: { uri },
        position: { line, character },
        ...rest,
      }),
    open: (uri: string, text: string) =>
      notify("textDocument/didOpen", {
        textDocument: { uri, text, version: 1, languageId: uri.endsWith("yaml") ? "yaml" : "lidl" },
      }),
    close: (uri: string) => notify("textDocument/didClose", { textDocument: { uri } }),
    /** Waits until the file's problems have just these codes. */
    async shows(uri: string, ...codes: string[]): Promise<Diagnostic[]> {
      const current = () => published.get(uri)?.map(({ code }) => code);
      while (current()?.join() !== codes.join()) await once(news, "published");
      return published.get(uri) ?? [];
    },
  };
}
