import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureToolchainImage } from "@ambience/toolchain";
import { expect } from "vitest";
import { containerRunner } from "../../src/runners/container-runner.ts";
import { python, test, testRunnerContract } from "./contract.ts";

const image = await ensureToolchainImage();

testRunnerContract(async (cache, limits) => containerRunner(image, cache, limits));

test("a job has no network interface but its own loopback", async ({ cache, directory }) => {
  const steps = [python("import socket; print(*[name for _, name in socket.if_nameindex()])")];
  const result = await containerRunner(image, cache).run({ directory, reads: [], steps });
  expect(result).toEqual({ ok: true, output: "lo\n" });
});

test("a job sees only the folders it names, and may write only its own", async ({
  cache,
  directory,
}) => {
  const runner = containerRunner(image, cache);
  const [named, unnamed] = [join(cache, "named"), join(cache, "unnamed")];
  for (const folder of [named, unnamed]) {
    mkdirSync(folder);
    writeFileSync(join(folder, "file"), "");
  }
  const rights = python(
    `import os, sys
for path in sys.argv[1:]: print("r" * os.access(path, os.R_OK) + "w" * os.access(path, os.W_OK))`,
    ...[directory, named, unnamed].map(runner.pathInJob),
    image.prefix,
  );
  const { output } = await runner.run({ directory, reads: [named], steps: [rights] });
  expect(output.split("\n", 4)).toEqual(["rw", "r", "", "r"]);
});

test("a container that cannot start is the set-up's fault", async ({ cache, directory }) => {
  const runner = containerRunner({ ...image, tag: "localhost/ambience-toolchain:absent" }, cache);
  await expect(runner.run({ directory, reads: [], steps: [python("")] })).rejects.toMatchObject({
    name: "SetupError",
    message: expect.stringContaining("could not start a container"),
  });
});
