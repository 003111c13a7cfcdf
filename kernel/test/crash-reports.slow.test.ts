import { LiveCluster } from "@ambience/live-cluster";
import type { NodeEvent } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import { clumsyProject, mishaps, reportOf } from "./support/mishaps.ts";
import { imagesOf, planOf } from "./support/projects.ts";

test("a board in Renode reports each crash with its line", async () => {
  const files = clumsyProject("microbit-v2");
  const [{ node, bytes }] = await imagesOf(files, { sim: false });
  const crashes: NodeEvent[] = [];
  const cluster = await LiveCluster.start({
    plan: planOf(files),
    images: new Map([[node, bytes.image]]),
    onEvent: (event) => event.type === "crashed" && crashes.push(event),
  });
  onTestFinished(() => cluster.stop());

  // A board has no memory protection, so these two are not caught as such.
  const caught = mishaps.filter((what) => what !== "wild" && what !== "recurse");
  for (const what of caught) {
    await cluster.call({ instance: "victim", procedure: "suffer", with: { what } });
  }
  expect(crashes).toMatchObject(caught.map(reportOf));
  expect(await cluster.metrics()).toMatchObject([
    { groups: [{ calls: caught.length, errors: caught.length, restarts: caught.length }] },
  ]);
});
