import { resolve } from "node:path";
import { createConnection } from "vscode-languageserver/node";
import { serve } from "../lsp/server.ts";

/** The library ends the process when the editor says so, or goes away. */
export function lsp({ include = [] }: { include?: string[] }): void {
  const searchPaths = include.map((folder) => resolve(folder));
  serve(createConnection(process.stdin, process.stdout), searchPaths);
}
