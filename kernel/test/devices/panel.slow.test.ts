import { bytesByNode } from "@ambience/image-builder";
import { LiveCluster } from "@ambience/live-cluster";
import { loadScenario } from "@ambience/manifest-model";
import { runScenario } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import { imagesOf, keyring, planOf, simulate } from "../support/projects.ts";

const files = new Map([
  ["deployment.yaml", "format: 1\nnodes: { tab: { platform: browser, devices: [panel] } }"],
]);
const ms = 1000;

async function start() {
  const { simulation, call, begin } = await simulate(files);
  return {
    simulation,
    ask: (procedure: string, values = {}, within?: number) =>
      call(`tab.panel.${procedure}`, values, within),
    waitFor: (label: string) => begin("tab.panel.wait_for_click", { label }),
    screen: () => simulation.twins.states().get("tab.panel"),
  };
}

test("a panel draws what it is shown, and starts blank after a restart", async () => {
  const { simulation, ask, screen } = await start();
  await ask("show", { label: "état", text: "old" });
  await ask("show_number", { label: "count", value: 123_456_789 });
  await ask("show_number", { label: "celsius", value: Math.fround(21.1) });
  await ask("show", { label: "état", text: "<b>new</b>" });
  for (let value = 0; value < 125; value++) await ask("plot", { label: "rise", value });
  await ask("show_picture", { width: 1, height: 2, pixels: [0, 255] });

  const values = [
    { label: "état", text: "<b>new</b>" },
    { label: "count", text: "123456789" },
    { label: "celsius", text: "21.1" },
  ];
  const series = [{ label: "rise", points: Array.from({ length: 120 }, (_, at) => at + 5) }];
  expect(await ask("contents")).toEqual({ values, series, buttons: [] });
  expect(screen()).toEqual({
    output: { values, series, buttons: [] },
    picture: { width: 1, height: 2, pixels: Uint8Array.of(0, 255) },
  });

  await simulation.restart("tab");
  await simulation.wait(10 * ms);
  expect(screen()).toEqual({ output: { values: [], series: [], buttons: [] } });
});

test("a panel refuses what is past its limits", async () => {
  const { ask } = await start();
  const fill = async (count: number, procedure: string, values: object, taken: unknown = true) => {
    for (let n = 0; n < count; n++) {
      expect(await ask(procedure, { label: `${n}`, ...values }, ms)).toBe(taken);
    }
    return ask(procedure, { label: "one more", ...values }, 100 * ms);
  };
  expect(await ask("show", { label: "", text: "" })).toBe("error failed");
  expect(await ask("show", { label: "x".repeat(41), text: "" })).toBe("error too_large");
  expect(await ask("show", { label: "x", text: "x".repeat(201) })).toBe("error too_large");
  expect(await ask("plot", { label: "x", value: Number.NaN })).toBe("error failed");
  expect(await ask("show_picture", { width: 2, height: 2, pixels: [1] })).toBe("error failed");
  expect(await ask("show_picture", { width: 257, height: 0, pixels: [] })).toBe("error too_large");
  expect(await fill(16, "show", { text: "" })).toBe("error too_large");
  expect(await fill(4, "plot", { value: 1 })).toBe("error too_large");
  expect(await fill(8, "wait_for_click", {}, "error timeout")).toBe("error too_large");
  expect(await ask("show", { label: "15", text: "still works" })).toBe(true);
});

test("a click reaches all who wait, or else the next to wait, once", async () => {
  const { simulation, ask, waitFor } = await start();
  const go = { label: "Go" };
  expect(await ask("click", go)).toBe("error failed");
  const both = Promise.all([waitFor("Go"), waitFor("Go")]);
  await simulation.wait(ms);
  await ask("click", go);
  await simulation.wait(50 * ms);
  expect(await both).toEqual([true, true]);

  expect(await ask("wait_for_click", go, 50 * ms)).toBe("error timeout");
  await ask("click", go);
  await simulation.wait(100 * ms);
  expect(await ask("wait_for_click", go, 50 * ms)).toBe(true);
  expect(await ask("wait_for_click", go, 50 * ms)).toBe("error timeout");
});

test("a scenario works a panel on a live cluster that has no page", async () => {
  const plan = planOf(files);
  const built = await imagesOf(files, { sim: false });
  const images = bytesByNode(built);
  const cluster = await LiveCluster.start({ plan, images, keyring });
  onTestFinished(() => cluster.stop());
  const steps = `steps:
  - { call: tab.panel.wait_for_click, with: { label: Go }, within: 200ms, error: timeout }
  - { press: tab.panel, button: Go }
  - { call: tab.panel.wait_for_click, with: { label: Go }, expect: true }
  - { call: tab.panel.show_number, with: { label: n, value: 3 } }
  - { check: tab.panel, expect: { n: 3 } }
  - { check: tab.panel, expect: { n: 4 } }`;
  const failure = await runScenario(cluster, loadScenario("t.yaml", steps, plan).scenario);
  expect(failure).toMatchObject({ start: { line: 7 }, message: expect.stringContaining('"3"') });
});
