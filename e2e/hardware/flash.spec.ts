import { toIntelHex } from "@ambience/flasher";
import {
  dialogOf,
  download,
  expectOutcome,
  flash,
  flashed,
  jobOf,
  openQuietly,
  test,
} from "../support/bench.ts";
import { expect } from "../support/fixtures.ts";
import { patiently, press } from "../support/studio.ts";
import { hide, show, throttlingBrowser } from "../support/visibility.ts";

test.use(throttlingBrowser);

test("nothing is written without the right board and a good build", async ({
  studio,
  project,
  page,
  bench,
}) => {
  const { probe } = bench.plugIn("nrf52840-mdk");
  bench.usb.choice = undefined;
  await studio.open();
  const job = jobOf(page, "shed");

  await test.step("the chooser does not wait for the build", async () => {
    await page.route("**/api/builds", async (route) => {
      if (!route.request().postDataJSON().sim) await expect.poll(() => bench.usb.prompts).toBe(1);
      await route.continue();
    });
    await studio.button("Flash shed").click();
    await expectOutcome(job, "No board was chosen");
    await page.unrouteAll();
  });

  bench.usb.choice = probe;
  await press(job, "Choose the board…");
  await expectOutcome(job, /micro:bit v2.*Choose another board/);

  const right = bench.plugIn("microbit-v2").probe;
  await project.replace("services/probe/probe.cpp", "++taken_", "++tkaen_");
  await press(job, "Retry");
  await expectOutcome(job, /services\/probe\/probe.cpp:7:.*tkaen_/);
  await expect(job.getByRole("link")).toHaveCount(0);

  expect([probe, right].map(({ chip }) => chip.bytesProgrammed)).toEqual([0, 0]);
  await page.keyboard.press("Delete");
  await page.keyboard.press("Escape");
  await expect(job).toBeHidden();
  await expect(studio.button("Flash shed")).toBeFocused();
});

test("without WebUSB, or for a board with another probe, there are files", async ({
  studio,
  project,
  page,
}) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "usb", {}));
  await studio.open();
  const job = jobOf(page, "shed");
  await studio.button("Flash shed").click();
  await expectOutcome(job, "This browser has no WebUSB");
  const bin = await download(job, "BIN");
  expect(String(await download(job, "HEX"))).toBe(toIntelHex(0, bin));
  expect((await download(job, "ELF")).toString("latin1", 0, 4)).toBe("\x7fELF");
  await studio.button("Close").click();

  await project.replace("deployment.yaml", "microbit-v2", "nrf52840-dk");
  await studio.button("Download shed").click();
  await expectOutcome(job, "cannot write to the nRF52840 DK");
  expect((await download(job, "BIN")).equals(bin)).toBe(false);
});

test("each failure says what to do, and a retry works", { tag: "@slow" }, async ({
  studio,
  page,
  bench,
}) => {
  const { probe } = bench.plugIn("microbit-v2");
  const job = jobOf(page, "shed");
  const again = () => job.getByRole("button", { name: /^(Retry|Flash again)$/ }).click();
  async function expectRetryToWork() {
    expect(probe.opened).toBe(false);
    await again();
    await expectOutcome(job, flashed);
    expect(probe.opened).toBe(false);
  }
  /** Resolves part of the way through the next write, with the function that lets it go on. */
  async function midway() {
    const before = probe.chip.bytesProgrammed;
    const paused = probe.pauseWhen(() => probe.chip.bytesProgrammed > before + 8192);
    await again();
    return paused;
  }
  await openQuietly(studio);

  await test.step("a refused permission, then a busy probe, then a locked chip", async () => {
    probe.faults.accessDenied = true;
    await studio.button("Flash shed").click();
    await expectOutcome(job, /On Windows.*udev rule.*ATTR\{idVendor\}=="0d28"/);
    Object.assign(probe.faults, { accessDenied: false, claimedElsewhere: true });
    await again();
    await expectOutcome(job, /Another tab or program.*Close it/);
    probe.faults.claimedElsewhere = false;
    probe.chip.locked = true;
    await again();
    await expectOutcome(job, /locked.*erases all/);
    await press(job, "Leave it");
    await expectOutcome(job, "left as it was");
    expect(probe.chip.locked).toBe(true);
    await again();
    await press(job, "Erase and unlock");
    await expectOutcome(job, flashed);
  });
  const { prompts } = bench.usb;

  await test.step("unplugged midway, which leaves a stale reply", async () => {
    const resume = await midway();
    await expect(job.getByRole("progressbar", { name: "Writing…" })).toBeVisible();
    probe.unplug({ onBattery: true });
    resume();
    await expectOutcome(job, /unplugged.*Plug it in again.*no working program/s);
    await expect(studio.imageOn("shed")).toHaveText("no image");
    probe.plugIn();
    await expectRetryToWork();
  });

  await test.step("cancelled, which Escape does not do", async () => {
    const resume = await midway();
    await page.keyboard.press("Escape");
    await press(dialogOf(page), "Cancel");
    resume();
    await expectOutcome(job, /Cancelled.*no working program/s);
    await expectRetryToWork();
  });

  await test.step("a stall", async () => {
    const resume = await midway();
    probe.faults.atTransfer = { after: 1, fault: "stall" };
    resume();
    await expectOutcome(job, /stalled.*Retry/);
    await expectRetryToWork();
  });

  await test.step("a node that announces another image", async () => {
    probe.chip.boots = "as-another";
    await again();
    await expectOutcome(job, "The node announced the image");
    await expect(studio.imageOn("shed")).toHaveText("not started");
    probe.chip.boots = "announcing";
  });

  await test.step("a hidden tab is blamed for a board that hangs, and otherwise writes on", async () => {
    let resume = await midway();
    await expect(dialogOf(page)).toContainText("goes on while it is hidden");
    await hide(page);
    probe.faults.atTransfer = { after: 1, fault: "hang" };
    resume();
    await expectOutcome(job, /stopped answering.*tab was hidden/s);
    await show(page);
    resume = await midway();
    await hide(page);
    resume();
    await expectOutcome(job, flashed);
    await show(page);
  });

  expect(Buffer.from(probe.flashed).equals(await download(job, "BIN"))).toBe(true);
  expect(bench.usb.prompts, "a board that was written to is not asked for").toBe(prompts);
});

const farm = `format: 1
nodes:
  shed: { platform: microbit-v2 }
  gate: { platform: microbit-v2 }
  pond: { platform: nrf52840-mdk }
  pump: { platform: stm32f746-nucleo }
  roof: { platform: nrf52840-dk }
instances:
  probe: { service: probe, in: shed }
`;

test("one board that is chosen for two nodes counts once", { tag: "@slow" }, async ({
  studio,
  project,
  page,
  bench,
}) => {
  bench.plugIn("microbit-v2");
  await project.write("deployment.yaml", farm.replace(/ {2}(pond|pump|roof).*\n/g, ""));
  await openQuietly(studio);
  await studio.button("Flash all").click();
  const [shed, gate] = [jobOf(page, "shed"), jobOf(page, "gate")];
  await expectOutcome(shed, "does not know yet");
  await press(shed, "Choose the board…");
  await expectOutcome(shed, flashed);
  await press(gate, "Choose the board…");
  await press(gate, "Overwrite");
  await expectOutcome(gate, flashed);
  await expect(shed).toContainText("Its board was given to gate");
  await expect(dialogOf(page)).toContainText("1 of 2 flashed");
});

test("boards are remembered, marked when out of date, and all flashed", { tag: "@slow" }, async ({
  studio,
  project,
  page,
  bench,
}) => {
  const boards = {
    shed: bench.plugIn("microbit-v2", { serialNumber: "9904360000a1" }),
    gate: bench.plugIn("microbit-v2", { serialNumber: "9904360000b2" }),
    pond: bench.plugIn("nrf52840-mdk"),
    pump: bench.plugIn("stm32f746-nucleo"),
  };
  const close = () => studio.button("Close").click();
  async function expectMarks(marks: Record<string, string>) {
    for (const [node, mark] of Object.entries(marks)) {
      await expect(studio.imageOn(node), node).toHaveText(mark, patiently);
    }
  }
  await project.write("deployment.yaml", farm);
  await openQuietly(studio);

  await test.step("at first, each board is chosen", async () => {
    await studio.button("Flash all").click();
    await expectOutcome(jobOf(page, "roof"), "Download the HEX file");
    for (const [node, board] of Object.entries(boards)) {
      bench.pick(board);
      await press(jobOf(page, node), "Choose the board…");
      await expectOutcome(jobOf(page, node), flashed);
    }
    await expect(dialogOf(page)).toContainText("4 of 5 flashed");
    await close();
    expect(bench.usb.prompts).toBe(4);
  });

  await test.step("a changed procedure warns of its board, through a reload", async () => {
    const lidl = "interfaces/greenhouse.lidl";
    await project.replace(lidl, "number: u32", "number: u64");
    await page.reload();
    const problems = await studio.tab("Problems");
    await expect(problems).toContainText(/sample has changed since shed was flashed.*lidl:9:5/);
    await project.replace(lidl, "number: u64", "number: u32");
    await expect(problems).not.toContainText("flashed");
  });

  await test.step("only a change to a board's own image outdates it", async () => {
    const source = "services/probe/probe.cpp";
    await project.replace(source, "15.0F", "40.0F");
    await expectMarks({ shed: "out of date", gate: "up to date", pump: "up to date" });
    await project.replace(source, "40.0F", "/* cold */ 15.0F");
    await expectMarks({ shed: "up to date" });
    await project.replace("deployment.yaml", "in: shed", "in: pump");
    await page.reload();
    await expectMarks({ shed: "out of date", pump: "out of date", gate: "up to date" });
    await expect(studio.button("Flash all")).toHaveText("Flash all2");
  });

  await test.step("a renamed node keeps its board, and one that fails stops no other", async () => {
    await project.replace("deployment.yaml", "gate:", "door:");
    await expect(studio.node("door").getByTitle("9904360000b2")).toBeVisible();
    await expectMarks({ door: "out of date" });
    boards.pond.probe.unplug();
    boards.pump.probe.faults.accessDenied = true;
    await studio.button("Flash all").click();
    await expectOutcome(jobOf(page, "shed"), flashed);
    await expectOutcome(jobOf(page, "door"), flashed);
    await expectOutcome(jobOf(page, "pond"), "not plugged in");
    await expectOutcome(jobOf(page, "pump"), /denied.*idVendor\}=="0483"/);
    boards.pump.probe.faults.accessDenied = false;
    await press(jobOf(page, "pump"), "Retry");
    await expectOutcome(jobOf(page, "pump"), flashed);
    await close();
    await expectMarks({ shed: "up to date", door: "up to date", pump: "up to date" });
    expect(bench.usb.prompts).toBe(4);
  });

  await test.step("another node's board is overwritten only with consent", async () => {
    const job = jobOf(page, "shed");
    const { chip } = bench.pick(boards.gate).probe;
    const written = chip.bytesProgrammed;
    await flash(studio, "shed");
    await press(job, "Another board…");
    await expectOutcome(job, "This board is door's");
    await press(job, "Leave it");
    await expectOutcome(job, "left as it was");
    expect(chip.bytesProgrammed).toBe(written);
    await press(job, "Another board…");
    await press(job, "Overwrite");
    await expectOutcome(job, flashed);
    await close();
    await expect(studio.node("door")).toContainText("Not flashed from here");

    // No node is remembered for this one now, so the chip itself is asked.
    bench.pick(boards.shed);
    await studio.button("Flash door").click();
    await expectOutcome(jobOf(page, "door"), "This board runs shed");
  });

  await test.step("a board that something else has erased is noticed", async () => {
    boards.pump.probe.chip.flash.fill(0xff);
    await page.reload();
    await expectMarks({ pump: "no image", shed: "up to date" });
  });

  await test.step("a board that holds its image and never announced it is not up to date", async () => {
    const { probe } = boards.gate;
    probe.chip.ram.fill(0);
    await bench.usb.tellOfConnecting(page, probe);
    await expectMarks({ shed: "not started" });
  });
});
