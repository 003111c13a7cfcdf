import { readFile } from "node:fs/promises";
import { toIntelHex } from "@ambience/flasher";
import { checkProject, ProjectFolder } from "@ambience/server/project";
import type { Locator } from "@playwright/test";
import { expect, test } from "./support/fixtures.ts";
import { bootFlash, plugInProbe } from "./support/probe.ts";
import { patiently, type Studio } from "./support/studio.ts";

const FLASHED = "Written and verified";
/** Enough for the probe to have erased the chip, and far from the end of any image. */
const PART_WAY = 100;

async function press(studio: Studio, name = "Flash shed"): Promise<Locator> {
  await studio.button(name).click();
  return studio.page.getByRole("dialog", { name });
}

async function download(dialog: Locator, format: string): Promise<Buffer> {
  const started = dialog.page().waitForEvent("download");
  await dialog.getByRole("link", { name: `Download ${format}` }).click();
  const file = await started;
  expect(file.suggestedFilename()).toBe(`shed.${format.toLowerCase()}`);
  return readFile(await file.path());
}

/** Waits for the job to end, however it does, so that a wrong ending fails at once. */
async function outcome(dialog: Locator, role: "status" | "alert"): Promise<Locator> {
  await expect(dialog.getByRole("button", { name: "Close" })).toBeVisible(patiently);
  return dialog.getByRole(role);
}

test("one click writes an image that boots", { tag: "@slow" }, async ({ studio, project }) => {
  const probe = await plugInProbe(studio.page);
  await project.replace("services/probe/probe.cpp", "15.0F", "40.0F");
  await studio.open();
  const dialog = await press(studio);
  await expect(await outcome(dialog, "status")).toContainText(FLASHED);
  expect(probe.violations).toEqual([]);

  const folder = await ProjectFolder.open(project.directory);
  const { plan } = await checkProject(folder, "deployment.yaml");
  const board = await bootFlash(probe.flashed, plan, "shed");
  try {
    await expect(dialog.getByTitle(board.identity)).toBeVisible();
    const sample = await board.call({ instance: "probe", procedure: "sample", with: {} });
    expect(sample).toMatchObject({ ok: true, value: { celsius: 41, number: 1 } });
  } finally {
    await board.stop();
  }
});

test("a write that was unplugged, then cancelled, succeeds on a retry", { tag: "@slow" }, async ({
  studio,
}) => {
  const probe = await plugInProbe(studio.page);
  probe.faults.atCommand = { after: PART_WAY, fault: "unplug" };
  await studio.open();
  const dialog = await press(studio);
  await expect(await outcome(dialog, "alert")).toContainText(/unplugged.*no working program/s);

  probe.pluggedIn = true;
  const paused = probe.pauseAfter(PART_WAY);
  await studio.button("Retry").click();
  const resume = await paused;
  await expect(dialog.getByRole("progressbar", { name: "Writing…" })).toBeVisible();
  await studio.page.keyboard.press("Escape");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  resume();
  await expect(await outcome(dialog, "alert")).toContainText(/Cancelled.*no working program/s);
  expect(probe.opened).toBe(false);

  await studio.button("Retry").click();
  await expect(await outcome(dialog, "status")).toContainText(FLASHED);
  expect(Buffer.from(probe.flashed).equals(await download(dialog, "BIN"))).toBe(true);
  expect(probe).toMatchObject({ opened: false, violations: [] });
  expect(probe.firmware.chip.running).toBe(true);
});

test("nothing is written without the right board and a good build", async ({ studio, project }) => {
  const probe = await plugInProbe(studio.page, { boardId: "9900" });
  probe.chooser = "dismiss";
  await studio.open();
  const dialog = await press(studio);
  await expect(await outcome(dialog, "status")).toContainText("No board was chosen");

  probe.chooser = "pick";
  await studio.button("Retry").click();
  await expect(await outcome(dialog, "alert")).toContainText("This is not a micro:bit v2");

  probe.firmware.boardId = "9904";
  probe.faults.claimedElsewhere = true;
  await studio.button("Retry").click();
  await expect(await outcome(dialog, "alert")).toContainText("Another tab or program");

  probe.faults.claimedElsewhere = false;
  await project.replace("services/probe/probe.cpp", "++taken_", "++tkaen_");
  await studio.button("Retry").click();
  await expect(await outcome(dialog, "alert")).toContainText(
    /services\/probe\/probe.cpp:7:.*tkaen_/,
  );
  await expect(dialog.getByRole("link")).toHaveCount(0);

  expect(probe.firmware.chip.flash.includes(0xff), "the chip was erased").toBe(false);
  await studio.page.keyboard.press("Delete");
  await studio.page.keyboard.press("Escape");
  await expect(dialog).toBeHidden();
  await expect(studio.button("Flash shed")).toBeFocused();
});

test("without WebUSB, or for a board with another probe, there are files", async ({
  studio,
  project,
}) => {
  await studio.page.addInitScript(() => Object.defineProperty(navigator, "usb", {}));
  await studio.open();
  const dialog = await press(studio);
  await expect(await outcome(dialog, "status")).toContainText("This browser has no WebUSB");
  const flash = await download(dialog, "BIN");
  expect(String(await download(dialog, "HEX"))).toBe(toIntelHex(0, flash));
  expect((await download(dialog, "ELF")).toString("latin1", 0, 4)).toBe("\x7fELF");
  await dialog.getByRole("button", { name: "Close" }).click();

  await project.replace("deployment.yaml", "microbit-v2", "nrf52840-dk");
  const other = await press(studio, "Download shed");
  await expect(await outcome(other, "status")).toContainText("cannot write to the nRF52840 DK");
  expect((await download(other, "BIN")).equals(flash)).toBe(false);
});
