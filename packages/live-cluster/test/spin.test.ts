import { test } from "vitest";
import { LiveCluster } from "../src/index.ts";
import { buildTrial, expectToPass, pairOn } from "./support/scenarios.ts";

test("under Node.js, `while (true)` restarts its own group alone", async () => {
  const built = await buildTrial(pairOn("xbee", "nodejs", "nodejs"));
  await expectToPass("spin", built.plan, await LiveCluster.start(built), "live");
});
