import { expect, test } from "vitest";
import { planOf, projectKey, scratchFolder } from "../../../kernel/test/support/projects.ts";
import { ImageBuilder } from "../src/index.ts";
import { defaultLimits } from "../src/limits.ts";

test("a job on the kernel's own sources says so when it meets the time limit", async () => {
  const limits = { ...defaultLimits, timeMs: 1 };
  const builder = await ImageBuilder.open({ cacheDirectory: await scratchFolder(), limits });
  const files = new Map([["deployment.yaml", "format: 1\nnodes:\n  hub: { platform: nodejs }\n"]]);
  const request = { plan: planOf(files), files, projectKey, sim: true };
  await expect(
    builder.build({ ...request, outputDirectory: await scratchFolder() }),
  ).rejects.toThrow(/^Compiling .* ran out of time:\nThe machine may be too busy/);
});
