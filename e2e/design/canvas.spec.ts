import { expect, test } from "../support/fixtures.ts";

const manifest = "deployment.yaml";

test("one history covers the canvas and the editor, and comments survive", async ({
  studio,
  project,
  page,
}) => {
  await project.replace(manifest, "nodes:\n", "# Where it all runs.\nnodes: # three\n");
  const original = (await project.read(manifest)) ?? "";
  const onDisk = () => expect.poll(() => project.read(manifest));
  await studio.open();

  await studio.move("thermostat", studio.group("drivers"));
  const moved = original.replace("in: tab #", "in: drivers #");
  await onDisk().toBe(moved);
  await expect(studio.code).toContainText("in: drivers # also works");

  await studio.endOfLine("shed: {");
  await page.keyboard.type(" # by the door");
  const typed = moved.replace("[usb] }", "[usb] } # by the door");
  await onDisk().toBe(typed);

  await studio.title(studio.service("probe")).click();
  await page.keyboard.press("Delete");
  await expect(page.getByLabel("Loses what it calls")).toHaveText("thermostat.sensor → probe");
  await page.keyboard.press("Enter");
  await expect(studio.service("probe")).toBeHidden();
  await expect(studio.service("thermostat")).toContainText("not wired");

  await page.keyboard.press("ControlOrMeta+Z");
  await expect(studio.wire("thermostat.sensor")).toHaveText("direct");
  await onDisk().toBe(typed);

  // From inside the editor, undo takes back the typing and goes on into what the canvas did.
  await studio.endOfLine("groups:");
  await expect(async () => {
    await page.keyboard.press("ControlOrMeta+Z");
    expect(await studio.button("Undo").count()).toBe(1);
  }).toPass();
  await onDisk().toBe(original);
  await expect(studio.node("tab").getByLabel("Service thermostat")).toBeVisible();

  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await onDisk().toBe(moved);
  await studio.saved();
});

test("the canvas follows the text, and the inspector edits it", async ({
  studio,
  project,
  page,
}) => {
  await studio.open();
  await studio.endOfLine("tab: {");
  await page.keyboard.type("\nspare: { platform: linux }");
  await expect(studio.node("spare")).toContainText("Linux");

  await studio.title(studio.node("shed")).click();
  await studio.enter("Name", "hub");
  await expect(studio.field("Name")).toHaveAccessibleDescription(/taken by a node/);
  await studio.enter("Name", "barn");
  await expect(studio.node("barn").getByRole("region", { name: "Group drivers" })).toBeVisible();

  await studio.title(studio.service("thermostat")).click();
  await studio.enter("target", "warm");
  await expect(studio.field("target")).toHaveAccessibleDescription(/expected a number/);
  await studio.enter("target", "10.1");
  await studio.title(studio.network("web")).click();
  await studio.enter("Latency", "40ms");

  await studio.saved();
  const text = await project.read(manifest);
  expect(text).toContain("drivers: { node: barn, kernel: true }");
  expect(text).toContain("config: { target: 10.1 }");
  expect(text).toContain("web: { kind: websocket, latency: 40ms }");
  const call = await studio.call("thermostat.advice");
  await expect(call.getByLabel("Result")).toHaveText('"air the east bed"');
});

test("a drag says what it would do, and only a drop changes the manifest", async ({
  studio,
  project,
  page,
}) => {
  const original = await project.read(manifest);
  await studio.open();
  await studio.carry(studio.title(studio.service("thermostat")), studio.title(studio.node("shed")));
  await expect(page.getByRole("tooltip")).toContainText("thermostat → probe: network becomes IPC");
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await expect(studio.button("Undo")).toBeDisabled();

  await studio.drag(studio.title(studio.node("hub")), studio.canvas, { x: 320, y: 60 });
  await expect.poll(() => project.read("layout.json")).toContain('"hub": { "x"');
  expect(await project.read(manifest)).toBe(original);
  await studio.button("Undo move hub").click();
  await expect.poll(() => project.read("layout.json")).toBeUndefined();
});

test("groups move, wires and links are removed, and the keyboard can do without a drag", async ({
  studio,
  project,
  page,
}) => {
  await project.replace(manifest, "in: tab", "in: nowhere");
  const onDisk = () => expect.poll(() => project.read(manifest));
  await studio.open();
  await expect(page.getByLabel("(not placed)").getByLabel("Service thermostat")).toBeVisible();
  await studio.move("thermostat", studio.node("hub"));
  await studio.drag(studio.title(studio.group("drivers")), studio.title(studio.node("hub")));
  await expect(studio.wire("thermostat.sensor")).toHaveText("IPC");

  await studio.wire("thermostat.sensor").click();
  await page.keyboard.press("Delete");
  await onDisk().not.toContain("sensor: probe");
  const link = await page.getByLabel("Link from tab to web").locator(".stroke").boundingBox();
  if (!link) throw new Error("The link is not drawn.");
  await page.mouse.click(link.x + link.width - 1, link.y + link.height - 24);
  await page.keyboard.press("Delete");
  await onDisk().not.toContain("networks: [web]");

  await studio.title(studio.node("shed")).press("Enter");
  await studio.button("Add probe").press("Enter");
  await studio.title(studio.service("thermostat")).press("Enter");
  await studio.field("sensor").press("End");
  await expect(studio.wire("thermostat.sensor")).toHaveText("network");
});

test("the page is usable before Monaco has loaded", async ({ studio, project, page }) => {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/CodeEditor-*.js", (route) => released.then(() => route.continue()));
  await studio.open();

  await studio.move("thermostat", studio.node("hub"));
  const call = await studio.call("thermostat.average");
  await expect(call.getByLabel("Result")).toHaveText("17.5");
  await studio.editor.getByRole("textbox").click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("# typed before");
  await expect(page.locator(".monaco-editor")).toHaveCount(0);

  release();
  await expect(studio.code).toContainText("# typed before");
  await page.keyboard.type(" and after");
  await expect.poll(() => project.read(manifest)).toMatch(/in: hub.*\n# typed before and after$/s);
});
