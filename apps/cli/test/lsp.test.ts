import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import * as lsp from "vscode-languageserver";
import { startEditor } from "./support/lsp-client.ts";

const root = mkdtempSync(join(tmpdir(), "ambience lsp é "));
const uriOf = (path: string) => pathToFileURL(join(root, path)).href;
const range = lsp.Range.create;

function save(files: Record<string, string | Buffer>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

const lamp = "namespace home;\nservice lamp { set(on: bool) -> bool; }\n";
const project = (name: string) => ({
  [`${name}/deployment.yaml`]:
    "format: 1\nnodes: { hub: { platform: nodejs } }\ninstances: { desk: { service: lamp, in: hub } }\n",
  [`${name}/interfaces/lamp.lidl`]: lamp,
  [`${name}/services/lamp/service.yaml`]: "\uFEFFimplements: home::lamp\r\n",
  [`${name}/services/lamp/lamp.cpp`]: "",
  [`${name}/tests/on.yaml`]: "steps:\n  - { call: desk.set, with: { on: true } }\n",
});

// The tests share one server, in order.
const editor = startEditor("--stdio", "-I", join(root, "include"));

afterAll(() => {
  editor.child.kill("SIGKILL");
  rmSync(root, { recursive: true });
});

test("answers nothing before it is initialised, and needs no workspace", async () => {
  await expect(editor.at("hover", uriOf("a.lidl"), 0, 0)).rejects.toMatchObject({ code: -32002 });
  const hello = { processId: null, rootUri: null, capabilities: {} };
  const { capabilities } = await editor.request<lsp.InitializeResult>("initialize", hello);
  expect(capabilities).toMatchObject({ textDocumentSync: { change: 2 }, hoverProvider: true });
  await editor.notify("initialized");
});

test("keeps projects apart, and renames in files that are not open", async () => {
  save({ ...project("one"), ...project("two") });
  const [one, two] = [uriOf("one/interfaces/lamp.lidl"), uriOf("two/interfaces/lamp.lidl")];
  await editor.open(one, lamp);
  await editor.open(two, lamp.replace("set", "put"));
  await editor.shows(uriOf("two/tests/on.yaml"), "unknown-procedure");
  await editor.shows(one);

  const service = uriOf("one/services/lamp/service.yaml");
  expect(await editor.at("rename", one, 1, 9, { newName: "light" })).toEqual({
    changes: {
      [one]: [{ range: range(1, 8, 1, 12), newText: "light" }],
      [service]: [{ range: range(0, 18, 0, 22), newText: "light" }],
    },
  });
  await expect(editor.at("rename", one, 1, 9, { newName: "enum" })).rejects.toThrow("reserved");
  expect(await editor.at("definition", uriOf("one/tests/on.yaml"), 1, 18)).toEqual([
    { uri: one, range: range(1, 15, 1, 18) },
  ]);

  // Closed, its text is the disk's again.
  await editor.close(two);
  await editor.shows(uriOf("two/tests/on.yaml"));
});

test("follows the disk, unasked", async () => {
  const added = "one/interfaces/deep/more.lidl";
  save({ [added]: "struct A { b: B; }" });
  await editor.shows(uriOf(added), "unknown-type");
  save({ [added]: Buffer.from([0, 1, 2, 0xff]) });
  await editor.shows(uriOf(added), "unreadable-file");
  rmSync(join(root, added));
  await editor.shows(uriOf(added));
});

test("serves a lone file that was never saved, with imports beside it and in -I", async () => {
  save({ "lone/units.lidl": "struct Litres { n: u32; }", "include/time.lidl": "struct Time {}" });
  // The editor's own spelling of a URI comes back to it.
  const uri = uriOf("lone/main.lidl").replace("%C3%A9", "%c3%a9");
  const heading = '\uFEFFimport "units"; import "time"; import "./late";\r\n';
  await editor.open(uri, `${heading}/* 🌱 */ struct A { a: Litres; b: Tiem; }\r\n`);
  const [missing, misspelt] = await editor.shows(uri, "unknown-import", "unknown-type");
  expect([missing?.range, misspelt?.range]).toEqual([range(0, 39, 0, 47), range(1, 34, 1, 38)]);

  const params = { textDocument: { uri }, range: misspelt?.range, context: { diagnostics: [] } };
  const [fix] = await editor.request<lsp.CodeAction[]>("textDocument/codeAction", params);
  const onSave = { ...params, context: { diagnostics: [], only: ["source.fixAll"] } };
  expect(await editor.request("textDocument/codeAction", onSave)).toEqual([]);
  const contentChanges = fix?.edit?.changes?.[uri]?.map(({ range, newText: text }) => ({
    range,
    text,
  }));
  await editor.notify("textDocument/didChange", {
    textDocument: { uri, version: 2 },
    contentChanges,
  });
  await editor.shows(uri, "unknown-import");
  save({ "lone/late.lidl": "" });
  await editor.shows(uri);

  const hover = await editor.at<lsp.Hover>("hover", uri, 1, 24);
  expect(hover.contents).toEqual({
    kind: "plaintext",
    value: expect.stringContaining("Size 4 bytes"),
  });
  const items = await editor.at<lsp.CompletionItem[]>("completion", uri, 1, 23);
  // This client takes no snippets.
  expect(items.map(({ textEdit }) => textEdit?.newText)).toEqual(
    expect.arrayContaining(["Litres", "Time", "vector"]),
  );
  expect(items.filter(({ kind = 0 }) => kind > lsp.CompletionItemKind.Reference)).toEqual([]);

  // From the imported file, a rename reaches its importers.
  const units = uriOf("lone/units.lidl");
  const { changes = {} } = await editor.at<lsp.WorkspaceEdit>("rename", units, 0, 8, {
    newName: "L",
  });
  expect(Object.keys(changes)).toEqual([units, uri]);
});

test("serves a buffer that has no path", async () => {
  const uri = "untitled:Untitled-1";
  await editor.open(uri, "struct  A { a: nothing; }");
  await editor.shows(uri, "unknown-type");
  const ask = (method: string) =>
    editor.request(`textDocument/${method}`, { textDocument: { uri } });
  // This client takes no tree of symbols, and knows no kind for a struct.
  expect(await ask("documentSymbol")).toMatchObject([
    { name: "A", kind: lsp.SymbolKind.Class, location: { uri, range: range(0, 0, 0, 25) } },
    { name: "a", kind: lsp.SymbolKind.Field, containerName: "A" },
  ]);
  expect(await ask("formatting")).toMatchObject([{ newText: "struct A { a: nothing; }\n" }]);
  expect(await editor.at("references", uri, 0, 8)).toEqual([{ uri, range: range(0, 8, 0, 9) }]);
});

test("gives trees, Markdown, snippets and the newer kinds to a client that takes them", async () => {
  const able = startEditor();
  onTestFinished(() => void able.child.kill("SIGKILL"));
  const textDocument: lsp.TextDocumentClientCapabilities = {
    hover: { contentFormat: ["markdown"] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind: { valueSet: [] } },
    completion: { completionItem: { snippetSupport: true }, completionItemKind: { valueSet: [] } },
  };
  await able.request("initialize", { processId: null, capabilities: { textDocument } });
  const uri = "untitled:Untitled-1";
  await able.open(uri, "struct A { a: u8; }\nstruct B { b: A; }\n");
  expect(
    await able.request("textDocument/documentSymbol", { textDocument: { uri } }),
  ).toMatchObject([
    { name: "A", kind: lsp.SymbolKind.Struct, children: [{ name: "a" }] },
    { name: "B" },
  ]);
  expect(await able.at("hover", uri, 1, 14)).toMatchObject({ contents: { kind: "markdown" } });
  expect(await able.at("completion", uri, 1, 14)).toContainEqual(
    expect.objectContaining({ label: "A", kind: lsp.CompletionItemKind.Struct }),
  );
  expect(await able.at("completion", uri, 2, 0)).toContainEqual(
    expect.objectContaining({ insertTextFormat: lsp.InsertTextFormat.Snippet }),
  );
});

test("survives bad requests", async () => {
  const uri = uriOf("one/interfaces/lamp.lidl");
  editor.child.stdin.write("Content-Length: 5\r\n\r\n{oops");
  await editor.notify("textDocument/didChange", {});
  await expect(editor.request("no/such")).rejects.toMatchObject({ code: -32601 });
  await expect(editor.request("textDocument/hover")).rejects.toMatchObject({ code: -32602 });
  await expect(editor.at("hover", uri, -1, 0)).rejects.toMatchObject({ code: -32602 });
  expect(await editor.at("hover", uri, 999, 999)).toBeNull();
  expect(await editor.at("hover", uriOf("missing.lidl"), 0, 0)).toBeNull();
  expect(await editor.at("hover", "not a uri", 0, 0)).toBeNull();
  expect(await editor.at("hover", uri, 1, 9)).not.toBeNull();
});

test("shuts down, having written nothing but the protocol", async () => {
  const hover = () => editor.at("hover", uriOf("one/interfaces/lamp.lidl"), 1, 9);
  const answers = Promise.allSettled([hover(), editor.request("shutdown"), hover()]);
  // It answers what was asked before it was told to go.
  await editor.notify("exit");
  editor.child.stdin.end();
  expect(await answers).toMatchObject([
    { value: { range: range(1, 8, 1, 12) } },
    { value: null },
    { reason: { code: -32600 } },
  ]);
  expect(await editor.ended).toBe(0);
  expect(editor.output.stderr).toBe("");
  const [lead, ...parts] = editor.output.stdout.toString().split(/Content-Length: \d+\r\n\r\n/);
  expect(lead).toBe("");
  for (const part of parts) expect(JSON.parse(part)).toMatchObject({ jsonrpc: "2.0" });
});
