import { resolve } from "node:path";
import { PassThrough } from "node:stream";
import { createConnection, StreamMessageWriter } from "vscode-languageserver/node";
import { serve } from "../lsp/server.ts";

/** For input that ends in the middle of a message, which would swallow the `exit` below. */
const lastWordsMillis = 5000;

export function lsp({ include = [] }: { include?: string[] }): void {
  // The library exits as soon as its input ends. An `exit` waits its turn, so all is answered first.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  process.stdin.on("end", () => {
    const exit = { jsonrpc: "2.0", method: "exit" };
    void new StreamMessageWriter(input).write(exit);
    setTimeout(() => input.end(), lastWordsMillis);
  });
  const connection = createConnection(input, process.stdout, { maxParallelism: 1 });
  serve(
    connection,
    include.map((folder) => resolve(folder)),
  );
}
