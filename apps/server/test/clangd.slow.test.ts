import { existsSync, readlinkSync } from "node:fs";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { cacheDirectory, ensureToolchain } from "@ambience/toolchain";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { labLanguageLimits } from "../src/language/limits.ts";
import { clangds, serveLanguage, type Tab, thermostat } from "./support/editing.ts";

const patiently = { timeout: 60_000 };
afterEach(() => void vi.unstubAllEnvs());

/** A file of no service, which clangd parses in a moment. */
async function hoverInPlainFile(tab: Tab) {
  tab.write("services/plain/plain.hpp", "constexpr int answer = 6 * 7;");
  return tab.askAt("hover", "services/plain/plain.hpp", "ans|wer");
}

function signalClangd(signal: NodeJS.Signals): void {
  expect(clangds()).toHaveLength(1);
  for (const id of clangds()) process.kill(id, signal);
}

test("errors and completions follow the lidl, service.yaml and unsaved headers", async () => {
  const tab = await (await serveLanguage())();
  const limits = "services/shared/limits.hpp";
  tab.write(limits, "constexpr int most = 1;");
  tab.replace(thermostat, "<string>", '"../shared/limits.hpp"');
  tab.replace(thermostat, "samples == 0", "samples < most");
  expect(await tab.problems()).toEqual([]);
  expect(await tab.completionsAt(thermostat, "std::|uint8_t")).not.toEqual([]);

  // Each edit keeps its file's size, which is half of what clangd would notice.
  tab.replace("interfaces/greenhouse.lidl", "celsius", "degrees");
  tab.replace("services/thermostat/service.yaml", "target", "wanted");
  tab.replace(limits, "= 1", "= x");
  expect(await tab.completionsAt(thermostat, "+= reading->|")).toEqual(["degrees", "number"]);
  expect(await tab.completionsAt(thermostat, "config.|")).toEqual(["wanted"]);
  expect(await tab.problems()).toEqual(
    expect.arrayContaining([
      `${limits}:1: use of undeclared identifier 'x'`,
      `${thermostat}:13: no member named 'celsius' in 'greenhouse::reading'`,
    ]),
  );
  expect(await tab.problems(limits)).toEqual([`${limits}:1: use of undeclared identifier 'x'`]);
});

test("clangd sees no other file of the machine, and no flags but the build's", async () => {
  const { prefix } = await ensureToolchain();
  // The worst place for these files: above the cache, and so above all that clangd parses.
  const above = await scratchFolder();
  await writeFile(join(above, ".clangd"), "CompileFlags: { Add: [-DMEDDLED] }");
  await writeFile(join(above, "compile_flags.txt"), "-DMEDDLED");
  await writeFile(join(above, "outside.hpp"), "int outside;");
  await mkdir(join(above, "cache"));
  await symlink(join(cacheDirectory(), basename(prefix)), join(above, "cache", basename(prefix)));
  vi.stubEnv("AMBIENCE_CACHE", join(above, "cache"));

  const tab = await (await serveLanguage())();
  const ways = [`${above}/outside.hpp`, "../../../../../outside.hpp"];
  const checks = ["defined(MEDDLED)", ...ways.map((way) => `__has_include("${way}")`)];
  const lines = [`#if ${checks.join(" || ")}`, "#error seen", "#endif", `#include "${ways[0]}"`];
  tab.write(thermostat, `${lines.join("\n")}\nstd::vector<int> list; int n = list.size();`);
  expect(await tab.problems()).toEqual([`${thermostat}:4: '${ways[0]}' file not found`]);
  expect(await tab.completionsAt(thermostat, `#include "${above}/|`)).toEqual([]);
  expect(await tab.askAt("definitions", thermostat, "list.si|ze")).toMatchObject([
    { file: "toolchain/c++/vector" },
  ]);
});

test("a clangd that dies is reported, and replaced after a pause", async () => {
  const tab = await (await serveLanguage({ firstRetryMillis: 60_000 }))();
  expect(await hoverInPlainFile(tab)).toContain("42");
  signalClangd("SIGKILL");
  const stopped = { state: "stopped", message: "It ended: SIGKILL.", retryMillis: 60_000 };
  await expect.poll(() => tab.status, patiently).toEqual(stopped);
  expect(await hoverInPlainFile(tab)).toBeNull();

  tab.send({ type: "restart" });
  expect(await hoverInPlainFile(tab)).toContain("42");
  expect(tab.status).toEqual({ state: "ready" });
});

test("a clangd that hangs is ended, and the next question gets another", async () => {
  const tab = await (await serveLanguage({ answerMillis: 4000, firstRetryMillis: 0 }))();
  await expect.poll(() => hoverInPlainFile(tab), patiently).toContain("42");
  signalClangd("SIGSTOP");
  expect(await hoverInPlainFile(tab)).toBeNull();
  expect(tab.status).toMatchObject({ state: "stopped", message: "It gave no answer in 4 s." });
  await expect.poll(() => hoverInPlainFile(tab), patiently).toContain("42");
  expect(clangds()).toHaveLength(1);
});

test("an idle clangd is ended, and started again when asked", async () => {
  const tab = await (await serveLanguage({ idleMillis: 50 }))();
  expect(await hoverInPlainFile(tab)).toContain("42");
  await expect.poll(() => [tab.status, clangds()], patiently).toEqual([{ state: "idle" }, []]);
  expect(await hoverInPlainFile(tab)).toContain("42");
});

test("tabs share a bounded number of processes, and one that leaves takes its own along", async () => {
  const open = await serveLanguage({ processes: 1, sockets: 2, firstRetryMillis: 0 });
  const [first, second] = [await open(), await open()];
  expect(await (await open()).refusal).toBe("2 tabs use it already.");
  expect(await hoverInPlainFile(first)).toContain("42");
  expect(await hoverInPlainFile(second)).toContain("42");
  expect(first.status).toEqual({ state: "idle" });

  signalClangd("SIGSTOP");
  const mirror = readlinkSync(`/proc/${clangds()[0]}/cwd`);
  void hoverInPlainFile(second).catch(() => {});
  await second.ask({ kind: "references" });
  expect(await hoverInPlainFile(first)).toBeNull();
  expect(first.status?.state).toBe("busy");

  second.socket.terminate();
  await expect.poll(() => [clangds(), existsSync(mirror)], patiently).toEqual([[], false]);
  expect(await hoverInPlainFile(first)).toContain("42");
});

test("clangd works in the toolchain's container", async () => {
  const tab = await (await serveLanguage({}, "container"))();
  tab.replace(thermostat, "sum = 0", "sum = nope");
  expect(await tab.problems()).toEqual([`${thermostat}:9: use of undeclared identifier 'nope'`]);
  expect(clangds()).toEqual([]);
  const [found] = (await tab.askAt("definitions", thermostat, ".app|end")) ?? [];
  expect(await tab.ask({ kind: "text", path: found?.file ?? "" })).toContain("class basic_string");
});

test("in a lab clangd is in the sandbox, and a tenant's tabs share one", async () => {
  const open = await serveLanguage(labLanguageLimits, "bubblewrap", "student");
  const [tab, second] = [await open(), await open()];
  const outside = join(await scratchFolder(), "outside.hpp");
  await writeFile(outside, "int outside;");
  tab.replace(thermostat, "sum = 0", "sum = nope");
  expect(await tab.problems()).toEqual([`${thermostat}:9: use of undeclared identifier 'nope'`]);
  const [found] = (await tab.askAt("definitions", thermostat, ".app|end")) ?? [];
  expect(await tab.ask({ kind: "text", path: found?.file ?? "" })).toContain("class basic_string");
  tab.write(thermostat, `#include "${outside}"`);
  expect(await tab.problems()).toEqual([`${thermostat}:1: '${outside}' file not found`]);

  expect(await hoverInPlainFile(second)).toContain("42");
  expect(tab.status).toEqual({ state: "idle" });
});
