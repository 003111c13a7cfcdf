// `alpha` floods `east`, which `beta` also calls.

import { describe, expect, test } from "vitest";
import { oneCall } from "./schedule.ts";
import { Trial } from "./trial.ts";
import { Workbench } from "./workbench.ts";

const bench = await Workbench.open();

async function start(platform: string, serverNode: string) {
  const node = { platform, networks: { link: { role: "both" as const } } };
  const built = await bench.build({
    networks: { link: { kind: platform === "nodejs" ? "udp" : "radio" } },
    nodes: { near: node, far: node },
    groups: {},
    places: { alpha: "near", beta: "near", east: serverNode, relay: "far", west: "far" },
  });
  return Trial.start(built, 1);
}

// Each call of a flood holds its server for longer than `beta` waits for all of its own.
const holding = { ...oneCall, nap_ms: 3000, within_ms: 4000 };

describe.for([
  { platform: "microbit-v2", way: "IPC", server: "near", many: 100, large: 1000 },
  { platform: "microbit-v2", way: "a network", server: "far", many: 100, large: 1000 },
  { platform: "nodejs", way: "IPC", server: "near", many: 4200, large: 30_000 },
  { platform: "nodejs", way: "a network", server: "far", many: 4200, large: 30_000 },
])("on $platform, over $way", ({ platform, server, many, large }) => {
  test.for([
    { kind: "small", count: many, size: 4 },
    { kind: "large", count: Math.ceil(many / 7), size: large },
  ])("a flood of $kind calls gets busy and starves no other group", async ({ count, size }) => {
    const trial = await start(platform, server);
    const flood = trial.send("alpha", { ...holding, count, size });
    for (let round = 0; round < 5; round++) {
      await trial.wait(200_000);
      const modest = trial.send("beta", { ...oneCall, size: 200, within_ms: 200 });
      expect(await trial.finish(modest)).toEqual(["right"]);
    }
    expect(flood, "the flood is still under way").toEqual([]);
    expect(await trial.finish(flood)).toEqual(expect.arrayContaining(["right", "busy"]));
    expect(trial.crashes).toEqual([]);
  });

  test("the kernel's memory for a group's calls is freed as the group dies", async () => {
    const trial = await start(platform, server);
    const kernelHeap = async () => (await trial.heaps()).get("near") ?? Number.NaN;
    // The first call learns the server's epoch, so that those that follow may go together.
    await trial.finish(trial.send("alpha", oneCall));
    const idle = await kernelHeap();
    await trial.simulation.cut("link");
    trial.send("alpha", { ...holding, count: 10, size: 400 });
    await trial.wait(20_000);
    expect(await kernelHeap()).toBeGreaterThan(idle + 2000);

    await trial.simulation.call({ instance: "alpha", procedure: "crash", with: { how: "trap" } });
    expect(await kernelHeap()).toBeLessThanOrEqual(idle + trial.allowanceOf("near"));
    expect(trial.simulation.micros, "no deadline has passed").toBeLessThan(1_000_000);
  });
});

test("a group that is offered many large replies at once fetches them all", async () => {
  const trial = await start("nodejs", "near");
  const burst = { ...oneCall, count: 200, size: 60, reply_size: 60, within_ms: 200 };
  const verdicts = trial.send("alpha", burst);
  expect(await trial.finish(verdicts)).toEqual(Array(200).fill("right"));
});
