import { expect, test } from "../support/fixtures.ts";

test.use({ template: "remote-blink" });

test("devices are wired on the canvas, set up in the inspector and called", {
  tag: "@slow",
}, async ({ studio, project, page }) => {
  const manifest = () => expect.poll(() => project.read("deployment.yaml"));
  const slot = (name: string) => page.getByTitle(`that switch.${name} should call`);
  await studio.open();
  await expect(studio.node("remote").getByLabel("Device remote.button")).toBeVisible();
  await expect(studio.wire("switch.button")).toHaveText("IPC");
  await expect(studio.wire("switch.light")).toHaveText("network");

  // A board takes a wire for its device that fits, though that has no box yet.
  await studio.drag(slot("light"), studio.title(studio.node("remote")));
  await manifest().toContain("light: remote.led }");
  await expect(studio.device("lamp.led")).toBeHidden();

  await studio.title(studio.node("lamp")).click();
  await studio.field("display").check();
  await studio.field("Add a device").selectOption("led");
  await studio.enter("led2 pin", "P3");
  await expect(await studio.tab("Inspector")).toContainText("is used by the display");
  await studio.enter("led2 pin", "P12");
  await studio.drag(slot("light"), studio.device("lamp.led2"));
  await studio.enter("led2 name", "porch");
  await manifest().toContain("light: lamp.porch }");
  await expect(studio.device("lamp.porch")).toContainText("led P12");

  await studio.title(studio.service("switch")).click();
  await studio.field("button").selectOption("local.button_b");
  await expect(studio.device("remote.button_b")).toBeVisible();
  await studio.choose("Add a slot", "lamp.thermometer");
  await expect(studio.wire("switch.thermometer")).toHaveText("network");

  await studio.running();
  await expect(await studio.call("switch.flip")).toContainText("true");
  const isOn = await studio.call("lamp.porch.is_on");
  await expect(isOn.getByLabel("Result")).toHaveText("true");
});
