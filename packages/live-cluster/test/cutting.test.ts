import { expect, onTestFinished, test } from "vitest";
import { LiveCluster } from "../src/index.ts";
import { buildTrial, pairOn } from "./support/scenarios.ts";

test("a network can be cut while the processes at its ends restart", async () => {
  const cluster = await LiveCluster.start(await buildTrial(pairOn("udp", "nodejs", "nodejs")));
  onTestFinished(() => cluster.stop());
  const ask = (withinMicros: number) =>
    cluster.call({ instance: "front", procedure: "shout", with: { text: "hey" }, withinMicros });

  await Promise.all([cluster.restart("near"), cluster.restart("far"), cluster.cut("link")]);
  expect(await ask(300_000)).toMatchObject({ error: "timeout" });
  await cluster.heal("link");
  expect(await ask(60e6)).toMatchObject({ value: "hey?!" });
});
