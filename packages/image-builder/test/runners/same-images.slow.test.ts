import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkProject, ProjectFolder } from "@ambience/server/project";
import { expect } from "vitest";
import { ImageBuilder } from "../../src/index.ts";
import { test } from "./contract.ts";

const example = fileURLToPath(new URL("../../../../examples/greenhouse", import.meta.url));
const { plan, files } = await checkProject(await ProjectFolder.open(example), "deployment.yaml");

const projectKey = new Uint8Array(32);

async function imagesThrough(runner: string, folder: string) {
  if (!plan) throw new Error("The example has errors");
  // Other tests build the example with the direct runner anyway.
  const cacheDirectory = runner === "direct" ? undefined : join(folder, runner);
  const builder = await ImageBuilder.open({ runner, cacheDirectory });
  const outputDirectory = join(folder, `${runner}-output`);
  const results = await Promise.all(
    [false, true].map((sim) =>
      builder.build({ plan, files, sim, projectKey, outputDirectory: `${outputDirectory}-${sim}` }),
    ),
  );
  expect(results).toMatchObject([{ ok: true }, { ok: true }]);
  return results
    .flatMap((result) => (result.ok ? result.images : []))
    .map(({ node, platform, sha256, identity }) => ({ node, platform, sha256, identity }));
}

test("from empty caches, the other runners make the direct one's bytes", async ({ cache }) => {
  const direct = await imagesThrough("direct", cache);
  expect(direct.map(({ platform }) => platform)).toEqual(
    expect.arrayContaining(["browser", "nodejs", "microbit-v2"]),
  );
  expect(await imagesThrough("bubblewrap", cache)).toEqual(direct);
  expect(await imagesThrough("container", cache)).toEqual(direct);
}, 600_000);
