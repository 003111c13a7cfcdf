import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { copyGreenhouse } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { shared, site } from "../../../packages/python-manifests/test/support/orchard.ts";
import { ambience, fails, succeeds } from "./support/command.ts";

async function write(root: string, texts: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(texts)) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), text);
  }
}

test("an import builds, and neither runs Python nor overwrites a folder", async () => {
  const root = join(await copyGreenhouse(), ".scratch");
  const folder = "repo/sites/east";
  const danger = 'import os\nos.system("touch made")\n';
  await write(root, { ...shared, [`${folder}/site.py`]: site, [`${folder}/z.py`]: danger });
  expect(await fails(1, root, "import", folder, "--out", "out")).toContain(
    `${folder}/z.py:2:1: error: `,
  );
  expect(await readdir(root)).toEqual(["repo"]);
  expect(await fails(2, root, "import", folder, "--out", "repo")).toContain("Nothing was written");

  await rm(join(root, folder, "z.py"));
  const { status, stderr } = await ambience(root, "import", folder, "--out", "out");
  expect(stderr).toContain(`${folder}/site.py:13:20: warning: instance 'spare' is never placed`);
  expect(status).toBe(0);
  const { images } = JSON.parse(await succeeds(root, "build", "out", "--sim", "--json"));
  expect(images.map(({ node }: { node: string }) => node)).toEqual([
    "mast",
    "office",
    "rest_gateway",
    "stake",
  ]);
});

test("an export, printed or in a folder, imports to the same plan", async () => {
  const root = await copyGreenhouse();
  await write(root, { ".printed/a.py": await succeeds(root, "export") });
  await succeeds(root, "import", ".printed", "--out", ".again");
  expect(await succeeds(root, "plan", ".again", "--json")).toBe(
    await succeeds(root, "plan", "--json"),
  );

  await succeeds(root, "export", "--out", ".folder");
  const source = "services/probe/probe.cpp";
  expect(await readFile(join(root, ".folder", source))).toEqual(await readFile(join(root, source)));
  expect(existsSync(join(root, ".folder/deployment.py"))).toBe(true);
});
