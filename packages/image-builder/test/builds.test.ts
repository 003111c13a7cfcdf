import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ensureToolchain } from "@ambience/toolchain";
import { expect, test } from "vitest";
import { build, imagesOf, scratchFolder, simulate } from "../../../kernel/test/support/projects.ts";
import { greenhouse, PROBE, THERMOSTAT } from "./greenhouse.ts";

const movedTo = (place: string) => greenhouse({ "deployment.yaml": ["in: tab", `in: ${place}`] });
/** An edit that no cache has seen. */
const freshEdit = (): [string, string] => ["is at", randomUUID()];

/** Builds one project after another into one folder, and says what each cost. */
async function workbench(sim: boolean) {
  const outputDirectory = await scratchFolder();
  return async (files) => {
    const jobs: string[] = [];
    const onProgress = ({ message }) => jobs.push(message);
    const images = await imagesOf(files, { outputDirectory, sim, onProgress });
    return { jobs, rebuilt: images.filter((image) => image.rebuilt).map(({ node }) => node) };
  };
}

test.each([true, false])("only the images that change are rebuilt (sim: %s)", async (sim) => {
  const rebuild = await workbench(sim);
  expect((await rebuild(greenhouse())).rebuilt).toEqual(["hub", "shed", "tab"]);
  expect(await rebuild(greenhouse())).toEqual({ jobs: [], rebuilt: [] });
  expect(await rebuild(movedTo("hub"))).toEqual({ jobs: [], rebuilt: ["hub", "tab"] });
  const more = "instances:\n  spare: { service: probe, in: hub }\n";
  const withSpare = movedTo("hub");
  withSpare.set("deployment.yaml", withSpare.get("deployment.yaml").replace("instances:\n", more));
  expect((await rebuild(withSpare)).rebuilt).toEqual(["hub"]);
});

test("an edit compiles one service, and moving that compiles it no more", async () => {
  const rebuild = await workbench(true);
  await rebuild(greenhouse());
  const edit = freshEdit();
  expect(await rebuild(greenhouse({ [THERMOSTAT]: edit }))).toEqual({
    jobs: ["Compiling thermostat for wasm32", "Linking group thermostat"],
    rebuilt: ["tab"],
  });
  const moved = greenhouse({ [THERMOSTAT]: edit, "deployment.yaml": ["in: tab", "in: drivers"] });
  const { jobs } = await rebuild(moved);
  expect(jobs.filter((job) => !job.includes("group drivers"))).toEqual([]);
});

test("a cancelled build rejects, writes nothing, and spoils no later one", async () => {
  await imagesOf(greenhouse());
  const files = greenhouse({ [THERMOSTAT]: freshEdit() });
  const outputDirectory = await scratchFolder();
  const canceller = new AbortController();
  const onProgress = () => setImmediate(() => canceller.abort(new Error("enough")));
  const building = build(files, { outputDirectory, signal: canceller.signal, onProgress });
  await expect(building).rejects.toThrow("enough");
  expect(readdirSync(outputDirectory)).toEqual([]);
  expect(await imagesOf(files)).toHaveLength(3);
});

const copiedService = (number: number) => ({
  [`services/copy${number}/service.yaml`]: "implements: greenhouse::sensor\n",
  [`services/copy${number}/offset.cpp`]: `int offset() { return ${number}0; }\n`,
  [`services/copy${number}/probe.cpp`]: `#include "service.hpp"
#include "../probe/shared.hpp"
int offset();
class probe : public ae::service {
 public:
  inline static std::vector<int> calls = std::vector<int>(${number});
  greenhouse::reading sample() {
    calls.push_back(0);
    return {.celsius = float(offset() + base), .number = std::uint32_t(calls.size())};
  }
};
AE_SERVICE(probe);
`,
});

const twoCopies = (base: number) =>
  greenhouse({
    ...copiedService(1),
    ...copiedService(2),
    "services/probe/shared.hpp": `constexpr int base = ${base};\n`,
    "deployment.yaml": [
      "instances:\n",
      "instances:\n  a: { service: copy1, in: drivers }\n  b: { service: copy2, in: drivers }\n",
    ],
  });

test("services with the same C++ names share a group, and see a shared header change", async () => {
  for (const base of [100, 200]) {
    const { call } = await simulate(twoCopies(base));
    expect(await call("a.sample")).toEqual({ celsius: base + 10, number: 2 });
    expect(await call("b.sample")).toEqual({ celsius: base + 20, number: 3 });
    expect(await call("probe.sample")).toEqual({ celsius: 16, number: 1 });
  }
  expect((await build(twoCopies(100), { sim: false })).diagnostics).toEqual([]);
});

test("names that C++ has taken work as slots, config, procedures and classes", async () => {
  const files = greenhouse({
    "interfaces/odd.lidl": "namespace odd;\nservice time { delete(new: u8) -> u8; run() -> u8; }\n",
    "services/odd-one/service.yaml":
      "implements: odd::time\nneeds: { my-sensor: greenhouse::sensor }\n" +
      "config: { class: { type: u8, default: 3 } }\n",
    "services/odd-one/main.cpp": `#include "service.hpp"
struct clock : ae::service {
  ae::task<std::uint8_t> delete_(std::uint8_t n) {
    co_return n + config.class_ + (co_await deps.my_sensor.sample())->number;
  }
  std::uint8_t run() { return 9; }
};
AE_SERVICE(clock);
`,
    "deployment.yaml": [
      "instances:\n",
      "instances:\n  int: { service: odd-one, in: hub, deps: { my-sensor: probe } }\n",
    ],
  });
  const { call } = await simulate(files);
  expect([await call("int.delete", { new: 10 }), await call("int.run")]).toEqual([14, 9]);
});

test("LLVM reads the same bytes from a board's ELF as are in its BIN", async () => {
  const [shed] = await imagesOf(greenhouse(), { sim: false, nodes: ["shed"] });
  const objcopy = join((await ensureToolchain()).prefix, "bin", "llvm-objcopy");
  const bin = readFileSync(shed.file.replace(/elf$/, "bin"));
  expect(execFileSync(objcopy, ["-O", "binary", shed.file, "-"])).toEqual(bin);
  expect(bin.length).toBe(shed.flash);
  expect(readFileSync(shed.file.replace(/elf$/, "hex"), "utf8")).toMatch(/^:02000004/);
});

test("the generated C++ lies beside the images, and both follow the plan", async () => {
  const outputDirectory = await scratchFolder();
  const withSpare = greenhouse({
    "deployment.yaml": ["nodes:", "nodes:\n  x: { platform: nodejs }"],
  });
  await imagesOf(withSpare, { outputDirectory });
  await imagesOf(movedTo("drivers"), { outputDirectory });
  expect(readdirSync(outputDirectory)).toEqual([
    ...["group.drivers.cpp", "hub.wasm", "node.hub.cpp", "node.shed.cpp", "node.tab.cpp"],
    ...["service.probe.hpp", "service.thermostat.hpp", "shed.wasm", "tab.wasm"],
  ]);
});

test("a BOM and CRLF change no image", async () => {
  const windows = `\uFEFF${greenhouse().get(PROBE).trimEnd().replaceAll("\n", "\r\n")}`;
  const hashes = async (files) => (await imagesOf(files)).map(({ sha256 }) => sha256);
  expect(await hashes(greenhouse({ [PROBE]: windows }))).toEqual(await hashes(greenhouse()));
});
