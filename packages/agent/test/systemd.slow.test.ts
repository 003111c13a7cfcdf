import { spawnSync } from "node:child_process";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../kernel/test/support/projects.ts";
import { aptInstall, mayUseApt } from "../../../scripts/apt.ts";
import { systemdUnit } from "../src/index.ts";

async function ensureSystemd() {
  if (spawnSync("systemd-analyze", ["--version"]).status === 0) return;
  if (!mayUseApt()) throw new Error("This test needs systemd-analyze. Install systemd.");
  await aptInstall("systemd");
}

test("the unit starts this installation's command", () => {
  const [, node, program] = /^ExecStart="(.*)" "(.*)" agent /m.exec(systemdUnit());
  expect([node, existsSync(program)]).toEqual([process.execPath, true]);
});

test("a path that a unit cannot hold is refused", () => {
  for (const ambience of ["/a\nUser=root", '/a"b', "/$HOME", "/a:b"]) {
    expect(() => systemdUnit({ node: "/usr/bin/node", ambience })).toThrow("cannot use the path");
  }
});

test("systemd finds no fault in it, with awkward paths", async () => {
  await ensureSystemd();
  const folder = await scratchFolder();
  const [node, file] = [join(folder, "100% node"), join(folder, "ambience-agent.service")];
  writeFileSync(file, systemdUnit({ node, ambience: "/opt/my ambience" }));
  const verify = () => spawnSync("systemd-analyze", ["verify", file], { encoding: "utf8" });
  expect(verify().stderr).toContain(`${node} is not executable`);
  symlinkSync(process.execPath, node);
  expect(verify()).toMatchObject({ status: 0, stderr: "" });
});
