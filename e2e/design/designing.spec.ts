import type { Locator } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";

const manifest = "deployment.yaml";

async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not on the screen.`);
  return box;
}

const cutShortIn = (region: Locator) =>
  region
    .locator(".clipped")
    .evaluateAll((all) =>
      all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent),
    );

test("several things are selected, moved, copied, renamed and laid out", async ({
  studio,
  project,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read"]);
  const original = await project.read(manifest);
  const onDisk = (path = manifest) => expect.poll(() => project.read(path));
  const selected = page.getByRole("list", { name: "Selected" }).getByRole("listitem");
  const [shed, hub, tab] = [studio.node("shed"), studio.node("hub"), studio.node("tab")];
  await studio.open();

  await test.step("a band selects two cards, and one drags both", async () => {
    const [first, second, third] = [await boxOf(shed), await boxOf(hub), await boxOf(tab)];
    await page.keyboard.down("Shift");
    await page.mouse.move(first.x - 8, first.y - 8);
    await page.mouse.down();
    await page.mouse.move(second.x + second.width + 8, first.y + first.height + 4, { steps: 3 });
    await page.mouse.up();
    await page.keyboard.up("Shift");
    await expect(selected).toHaveText(["shed", "hub"]);

    await studio.title(hub).hover();
    await page.mouse.down();
    await page.mouse.move(second.x + 20, second.y - 40, { steps: 4 });
    await page.mouse.up();
    await onDisk("layout.json").toMatch(/"shed": .* "y": -\d/);
    await onDisk("layout.json").toMatch(/"hub": .* "y": -\d/);
    expect(await boxOf(tab)).toEqual(third);
  });

  await test.step("a copy is YAML, and its paste keeps the inner wire", async () => {
    await studio.title(hub).click({ modifiers: ["Shift"] });
    await studio.title(tab).click({ modifiers: ["Shift"] });
    await expect(selected).toHaveText(["shed", "tab"]);
    await page.keyboard.press("ControlOrMeta+C");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("shed: { platform");
    await page.keyboard.press("ControlOrMeta+V");
    await expect(studio.wire("thermostat2.sensor")).toHaveAccessibleName(/probe2: network/);
    await expect(selected).toHaveText(["shed2", "tab2"]);
    await page.keyboard.press("Delete");
    await expect(page.getByLabel("Goes with it")).toContainText("service probe2");
    await page.keyboard.press("Enter");
    await onDisk().toBe(original);
  });

  await test.step("a rename reaches the scenario, and the card fits the name", async () => {
    const name = "WEST_probe_by_the_water_butt";
    await studio.title(studio.service("probe")).press("Enter");
    await page.keyboard.press("F2");
    await page.keyboard.type(`${name}\n`);
    await onDisk("tests/morning.yaml").toContain(`call: ${name}.sample`);
    expect(await cutShortIn(studio.canvas)).toEqual([]);
    await page.keyboard.press("ControlOrMeta+Z");
    await onDisk("tests/morning.yaml").toContain("call: probe.sample");
  });

  await test.step("the layout follows the calls, and ELK is loaded only for it", async () => {
    const loaded = page.waitForRequest(/elk-worker/);
    await studio.button("Lay out automatically").click();
    await loaded;
    await expect.poll(async () => (await boxOf(tab)).x < (await boxOf(shed)).x).toBe(true);
    await onDisk().toBe(original);
  });
});

test("a wire shows its route, and what cannot work says why", async ({ studio, project, page }) => {
  await project.replace(manifest, "\ngroups:", "  attic: { platform: linux }\n\ngroups:");
  const note = page.getByRole("tooltip");
  await studio.open();

  await studio.wire("thermostat.sensor").click();
  await expect(studio.node("hub")).toHaveAttribute("data-lit", "forwarder");
  await expect(studio.canvas.locator(".network-link[data-lit]")).toHaveCount(4);

  await studio.carry(studio.node("attic").getByTitle("Drag to a network"), studio.network("web"));
  await expect(note).toContainText("Linux has no WebSocket link");
  await page.mouse.up();
  await expect(studio.button("Undo")).toBeDisabled();

  await studio.carry(
    studio.title(studio.service("thermostat")),
    studio.title(studio.node("attic")),
  );
  await expect(note).toContainText("no route from 'thermostat'");
  await page.mouse.up();
  await page.getByLabel("Missing link").getByRole("button").click();
  await expect(studio.wire("thermostat.sensor")).toHaveText("network");
  await studio.expectCall("thermostat.average", "17.5");
  await expect(studio.node("attic")).toContainText(/running.*flash[\d.]+ KiB.*RAM[\d.]+ KiB/);
});

test("the keyboard alone adds, wires and moves, and the view follows it", async ({
  studio,
  project,
  page,
}) => {
  await studio.open();
  await studio.command("Add a node: Linux");
  await studio.command("Add a service: probe");
  await expect(studio.node("linux").getByLabel("Service probe2")).toBeVisible();

  await studio.title(studio.node("linux")).press("Enter");
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => project.read("layout.json")).toContain('"linux"');
  await studio.field("On usb").press("Space");
  await studio.title(studio.service("thermostat")).press("Enter");
  await studio.field("sensor").press("End");
  await expect(studio.wire("thermostat.sensor")).toHaveAccessibleName(/probe2: network/);

  const probe = studio.title(studio.service("probe"));
  await studio.faultsOf("group drivers").focus();
  await expect(async () => {
    await page.keyboard.press("+");
    await expect(probe).not.toBeInViewport({ timeout: 100 });
  }).toPass();
  await page.keyboard.press("Tab");
  await expect(probe).toBeFocused();
  await expect(probe).toBeInViewport();
});

test.describe(() => {
  test.use({ template: "camera-trap", viewport: { width: 1366, height: 768 } });

  test("the largest example opens whole on a small screen, with no text cut short", async ({
    studio,
    page,
  }) => {
    await studio.open();
    for (const name of ["motion", "camera", "edge", "cloud", "ranger"]) {
      await expect(studio.node(name)).toBeInViewport({ ratio: 1 });
    }
    await page.evaluate(() => document.fonts.ready);
    expect(await cutShortIn(page.locator(".canvas, .palette"))).toEqual([]);
  });
});
