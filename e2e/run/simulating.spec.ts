import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { meshFiles } from "../support/mesh.ts";
import { patiently, type Studio } from "../support/studio.ts";
import { hide, show, throttlingBrowser } from "../support/visibility.ts";

test.use(throttlingBrowser);

const clockOf = (page: Page) => page.getByRole("timer");
const situationOf = (page: Page) => page.getByRole("status", { name: "Simulation" });

async function saveScenario(studio: Studio, name: string): Promise<void> {
  await studio.button("Save as scenario").click();
  await expect(studio.field("Scenario")).toHaveValue(/steps:/);
  await studio.page.getByRole("dialog").getByLabel("Name").fill(name);
  await studio.button("Save").click();
  await studio.saved();
}

test("a user breaks the mesh, steps, goes back, and saves it all as a scenario that passes", async ({
  studio,
  project,
  page,
}) => {
  await studio.open();
  await studio.running();
  await studio.button("Pause").click();
  await studio.enter("Seed", "42");
  await expect(clockOf(page)).toHaveText("t = 0.000 s");
  const one = { samples: "1" };

  await studio.button("Pause on").click();
  await page.getByRole("menuitemcheckbox", { name: "probe.sample" }).click();
  await page.keyboard.press("Escape");
  await studio.tab("Call");
  await studio.field("samples").fill("1");
  await studio.button("Call").click();
  await expect(situationOf(page)).toHaveText("Paused: thermostat calls probe.sample");
  await studio.button("Step").click();
  await expect(situationOf(page)).toHaveText("Stepped: probe.sample gave thermostat an answer");
  await expect(studio.calls.first().getByLabel("Result")).toHaveText("16");
  await studio.button("Pause on 1").click();
  await page.getByRole("menuitemcheckbox", { name: "probe.sample" }).click();
  await page.keyboard.press("Escape");

  await studio.breakWith("network usb", "Cut usb");
  await expect(studio.network("usb")).toContainText("cut");
  await studio.expectCall("thermostat.average", "error: timeout", one);
  await studio.breakWith("network usb", "Degrade usb…");
  await studio.field("latency").fill("soon");
  await expect(studio.button("Degrade")).toBeDisabled();
  await studio.enter("latency", "1s");
  await expect(await studio.call("thermostat.average", one)).toContainText(/2\.\d\d s/);
  await studio.breakWith("network usb", "Heal usb");
  await studio.title(studio.service("probe")).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Crash group drivers" }).click();
  await expect(studio.faultsOf("group drivers")).toHaveText("crashed");
  await page.keyboard.press("F10");
  await expect(situationOf(page)).toHaveText("Stepped: shed has booted");
  await studio.expectCall("thermostat.average", "16", one);

  // The rest is by keyboard.
  await studio.command("Cut web at hub");
  await expect(studio.faultsOf("link web at hub")).toHaveText("cut");
  await studio.title(studio.node("shed")).press("Enter");
  await page.keyboard.press("B");
  await page.getByRole("menuitem", { name: "Switch shed off" }).press("Enter");
  await expect(studio.title(studio.node("shed"))).toBeFocused();
  await expect(studio.faultsOf("node shed")).toHaveText("off");
  await studio.expectCall("probe.sample", "error: timeout");
  const end = await clockOf(page).innerText();
  await studio.field("Go to a time").press("Home");
  await expect(clockOf(page)).toHaveText("t = 0.000 s");
  await expect(situationOf(page)).toContainText("In the past");
  await expect(studio.faultsOf("node shed")).toHaveText("");
  await studio.field("Go to a time").press("ArrowRight");
  await expect(studio.network("usb")).toContainText("cut");
  await studio.field("Go to a time").press("End");
  await expect(clockOf(page)).toHaveText(end);
  await expect(studio.faultsOf("node shed")).toHaveText("off");

  await saveScenario(studio, "broken");
  expect(await project.read("tests/broken.yaml")).toMatch(
    /seed: 42.*cut: usb.*error: timeout.*latency: 1s.*crash: drivers.*expect: 16.*at: hub.*power-off: shed/s,
  );
  expect(await project.runTests()).toContain("ok   tests/broken.yaml");
});

test("a simulation runs on in a hidden tab, at the speed that was chosen", {
  tag: "@slow",
}, async ({ studio, page }) => {
  await studio.open();
  await studio.running();
  await studio.field("Speed").selectOption("1000×");
  await hide(page);
  const before = await studio.seconds();
  // A hidden page draws nothing, so it is the scrubber's end that tells.
  const horizon = async () => Number(await studio.field("Go to a time").getAttribute("max")) / 1e6;
  await expect.poll(horizon).toBeGreaterThan(before + 600);
  await show(page);
  await expect.poll(() => studio.seconds()).toBeGreaterThan(before + 600);
});

test.describe("a click on a device", { tag: "@slow" }, () => {
  test.use({ template: "remote-blink" });

  test("is replayed, and saved with what came of it", async ({ studio, project, page }) => {
    await studio.open();
    await studio.running();
    await expect.poll(() => studio.seconds()).toBeGreaterThan(0.5);
    await studio.button("Press remote.button").click();
    await expect(studio.field("lamp.led is on")).toBeVisible();
    await studio.field("Go to a time").press("Home");
    await expect(studio.field("lamp.led is off")).toBeVisible();
    await page.keyboard.press("F9");
    await expect(studio.field("lamp.led is on")).toBeVisible();

    await saveScenario(studio, "clicked");
    expect(await project.read("tests/clicked.yaml")).toMatch(
      /set: remote.button.*check: lamp.led\s+expect: true/s,
    );
    expect(await project.runTests()).toContain("ok   tests/clicked.yaml");
  });
});

test.describe("100 nodes with 300 groups", { tag: "@slow" }, () => {
  test.use({ template: "empty" });

  test("run in a tab, through replays and restarts, as they do with a memory each", async ({
    studio,
    project,
    page,
  }) => {
    for (const [path, text] of Object.entries(meshFiles(100))) await project.write(path, text);
    await studio.open();
    await studio.running();
    await studio.field("Speed").selectOption("10×");
    const news = async () => (await studio.call("g0.news")).getByLabel("Result").innerText();
    const runTo = async (seconds: number) => {
      await expect.poll(() => studio.seconds(), patiently).toBeGreaterThan(seconds);
      await studio.button("Pause").click();
    };

    // Each life needs 400 memories, and Chromium has about 125.
    await runTo(2);
    await studio.button("Restart").click();
    await expect(clockOf(page)).toHaveText("t = 0.000 s", patiently);
    await studio.button("Resume").click();
    await runTo(8);
    const answer = await news();
    expect(answer).toMatch(/^\d{4,}$/);
    const end = await clockOf(page).innerText();
    for (const [key, time] of [
      ["Home", "t = 0.000 s"],
      ["End", end],
    ] as const) {
      await studio.field("Go to a time").press(key);
      await expect(clockOf(page)).toHaveText(time, patiently);
    }

    // The answers saved are the replay's. The command gives every program a memory of its own.
    await saveScenario(studio, "gossip");
    expect(await project.read("tests/gossip.yaml")).toContain(`expect: ${answer}\n`);
    expect(await project.runTests()).toContain("1 passed, 0 failed");
  });
});
