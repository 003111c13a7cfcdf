import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edit } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { fails, succeeds } from "./support/command.ts";
import { copyExample } from "./support/examples.ts";

test("remote-blink passes, as does a scenario for a device that nothing is wired to", async () => {
  const root = await copyExample("remote-blink");
  const steps =
    "[{ set: lamp.thermometer, to: 31 }, { call: lamp.thermometer.celsius, expect: 31 }]";
  await writeFile(join(root, "tests/warm.yaml"), `steps: ${steps}`);
  await writeFile(join(root, "tests/live.yaml"), "on: live\nsteps: [{ wait: 1s }]");
  const output = await succeeds(root, "test");
  expect(output).toContain("skip tests/live.yaml");
  expect(output).toContain("3 passed, 0 failed");

  const { bindings, groups, devices } = JSON.parse(await succeeds(root, "plan", "--json"));
  expect(bindings.map(({ server }) => server)).toEqual(["remote.button", "lamp.led"]);
  expect(groups[0]).toEqual({
    name: "lamp.devices",
    node: "lamp",
    kernel: false,
    instances: ["lamp.led"],
  });
  expect(devices).toEqual([
    { name: "lamp.led", node: "lamp", kind: "led", pins: [] },
    { name: "remote.button", node: "remote", kind: "button", pins: ["P0.14"] },
  ]);
});

test("a live test refuses a step that needs a twin, before it builds", async () => {
  const root = await copyExample("remote-blink");
  await edit(root, "tests/press.yaml", "on: sim", "");
  expect(await fails(1, root, "test", "--on", "live")).toMatch(
    /^tests\/press\.yaml:3:5: error: 'press' works the simulated twin of remote\.button/m,
  );
});
