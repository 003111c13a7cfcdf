import { expect, test, vi } from "vitest";
import { clangds, serveLanguage, thermostat } from "./support/editing.ts";

const lidl = "interfaces/greenhouse.lidl";
const header = "generated/services/thermostat/service.hpp";

test("clangd answers about unsaved text, in the build's words", async () => {
  const tab = await (await serveLanguage())();
  expect(await tab.problems()).toEqual([]);
  expect(tab.statuses.map(({ state }) => state)).toEqual(["starting", "ready"]);

  expect(await tab.completionsAt(thermostat, "deps.sensor.|sample")).toEqual(["sample"]);
  expect(await tab.completionsAt(thermostat, "config.|target")).toEqual(["target"]);
  expect(await tab.askAt("hover", thermostat, "sensor.sam|ple")).toContain(
    "ae::call<greenhouse::reading> sample() const",
  );
  const signatures = await tab.askAt("signatures", thermostat, ".append(|room");
  expect(signatures?.items[0]?.label).toMatch(/^append\(/);

  for (const [place, file, word] of [
    ["sensor.sam|ple", header, "sample"],
    ["ae::l|og", "kernel/ambience/log.hpp", "log"],
    [".app|end", "toolchain/c++/string", "append"],
  ] as const) {
    const [found] = (await tab.askAt("definitions", thermostat, place)) ?? [];
    expect(found?.file).toBe(file);
    const lines = (await tab.ask({ kind: "text", path: file }))?.split("\n");
    const { line = 0, column = 0 } = found?.start ?? {};
    expect(lines?.[line - 1]?.substr(column - 1, word.length)).toBe(word);
  }

  tab.replace(thermostat, "float sum = 0;", "/* é😀 */ float sum = nope;");
  expect(await tab.ask({ kind: "problems", path: thermostat })).toMatchObject([
    { message: "use of undeclared identifier 'nope'", start: { line: 9, column: 27 } },
  ]);
  // Each of these is so only under one of the build's flags.
  tab.replace(thermostat, "nope;", "0; int spare; static_assert(sizeof(void*) == 4);");
  expect(await tab.problems()).toEqual([`${thermostat}:9: unused variable 'spare'`]);
  tab.replace(thermostat, "int spare;", "throw 1;");
  expect(await tab.problems()).toEqual([expect.stringContaining("exceptions disabled")]);
  tab.replace(thermostat, "throw 1;", "");
  tab.replace(thermostat, "std::string_view room", "int extra, std::string_view room");
  expect(await tab.problems()).toEqual([
    expect.stringMatching(/cpp:18: the procedure `advice` of greenhouse::climate is missing/),
  ]);
});

test("the generated code follows edits, and outlasts a broken file, with no clangd", async () => {
  const tab = await (await serveLanguage())();
  const text = (path: string) => tab.ask({ kind: "text", path });
  expect(await tab.ask({ kind: "references" })).toEqual(
    expect.arrayContaining([header, "generated/nodes/shed.cpp", "kernel/ambience/task.hpp"]),
  );
  expect(await text("generated/nodes/shed.cpp")).toContain("chips/nrf52/board.hpp");

  tab.replace(lidl, "celsius", "kelvin");
  expect(await text(header)).toContain("float kelvin");
  expect(await text("generated/groups/drivers.cpp")).not.toContain("ae_service_thermostat");
  tab.replace("deployment.yaml", "in: tab", "in: drivers");
  expect(await text("generated/groups/drivers.cpp")).toContain("ae_service_thermostat");
  expect(await text("generated/groups/thermostat.cpp")).toBeNull();

  tab.replace(lidl, "service climate {", "service climate");
  expect(await text(header)).toContain("float kelvin");
  tab.send({ type: "file", path: "services/thermostat/service.yaml", text: null });
  expect(await text(header)).toBeNull();
  expect(tab.statuses).toEqual([]);
});

test("only generated code, the kernel and the toolchain's headers can be read", async () => {
  const tab = await (await serveLanguage())();
  expect(await tab.ask({ kind: "text", path: "toolchain/clang/stddef.h" })).toContain("size_t");
  for (const path of [
    "toolchain/c++/../../lib/libruntime.a",
    "toolchain/c++",
    "toolchain/bin/clang",
    "kernel/../package.json",
    "fence.json",
    import.meta.filename,
    thermostat,
  ]) {
    expect(await tab.ask({ kind: "text", path }), path).toBeNull();
  }
});

test("what is malformed or past a limit is refused, with the reason", async () => {
  const open = await serveLanguage({ questionsPerSecond: 2 });
  const lsp = { jsonrpc: "2.0", id: 1, method: "workspace/executeCommand" };
  const file = (path: string, text = "") => ({ type: "file", path, text });
  const ask = { type: "ask", id: 1, question: { kind: "references" } };
  for (const [requests, reason] of [
    [[lsp], "Invalid"],
    [[file(".clangd")], "no file of a project"],
    [[file("services/probe/compile_flags.txt")], "no file of a project"],
    [[file("services/probe/../../../a.hpp")], "no file of a project"],
    [[file("services/probe/a.hpp", "é".repeat(600_000))], "is over 1 MiB"],
    [Array.from({ length: 4000 }, (_, n) => file(`services/a/${n}.hpp`)), "over 4000 files"],
    [Array(20).fill(ask), "2 questions a second"],
  ] as [unknown[], string][]) {
    const tab = await open();
    for (const request of requests) tab.socket.send(JSON.stringify(request));
    expect(await tab.refusal).toContain(reason);
  }
});

test("without a toolchain it says what is missing, and the generated code still reads", async () => {
  vi.stubEnv("AMBIENCE_CONTAINER_ENGINE", "no-such-engine");
  const tab = await (await serveLanguage({}, "container"))();
  expect(await tab.problems().finally(vi.unstubAllEnvs)).toBeUndefined();
  expect(tab.status).toMatchObject({
    state: "missing",
    message: expect.stringContaining("no-such-engine"),
  });
  expect(await tab.ask({ kind: "text", path: header })).toContain("AE_SERVICE");
  expect(clangds()).toEqual([]);
});
