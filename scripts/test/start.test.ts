import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../kernel/test/support/projects.ts";
import { root } from "../task.ts";

test("`npm start` takes no option's value for a folder, and so opens the example", async () => {
  const home = await scratchFolder();
  // Half of a pair, so that it ends before it serves.
  const args = [join(root, "scripts/bootstrap.js"), "start", "--hub-cert", "hub.pem"];
  const env = { ...process.env, INIT_CWD: home, XDG_DATA_HOME: home };
  const { stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
  expect(stderr).toContain("both a certificate and its key");
  expect([readdirSync(home), readdirSync(join(home, "ambience"))]).toEqual([
    ["ambience"],
    ["greenhouse"],
  ]);
});
