import { readFile } from "node:fs/promises";
import type { Locator } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";

const barIn = (timeline: Locator, lane: string, name: string | RegExp) =>
  timeline.getByRole("region", { name: `Lane of ${lane}` }).getByRole("button", { name });

test("a lossy call shows on the canvas and in every panel, until time goes back", async ({
  studio,
  project,
  page,
}) => {
  await project.replace("deployment.yaml", "kind: serial", "kind: serial, loss: 30%");
  await studio.open();
  await studio.running();
  const timeline = await studio.tab("Timeline");

  // Packets are brief, so the page notes each that moves.
  const seen = await studio.canvas.evaluateHandle((canvas) => {
    const looks = new Set<string>();
    new MutationObserver(() => {
      for (const packet of canvas.querySelectorAll<HTMLElement>(".packets i")) {
        if (packet.getAnimations().length > 0) looks.add(packet.dataset.look ?? "");
      }
    }).observe(canvas, { childList: true, subtree: true });
    return looks;
  });
  await studio.expectCall("thermostat.average", "17.5", { samples: "4" });
  await expect
    .poll(() => seen.evaluate((looks) => [...looks].sort()))
    .toEqual(["lost", "network", "retried", "sent"]);

  await expect(barIn(timeline, "usb", /^lost: /).first()).toBeAttached();
  await expect(barIn(timeline, "usb", /sent again/).first()).toBeAttached();
  await barIn(timeline, "tab", "owner → thermostat.average(samples: 4) → 17.5").click();
  await page.keyboard.press("ArrowRight");
  const details = timeline.getByRole("region", { name: "Selected in the timeline" });
  await expect(details).toContainText(/probe\.sample.*celsius: 16.*\d+ sent/);

  const downloading = page.waitForEvent("download");
  await studio.button("Export the trace for Perfetto").click();
  const { traceEvents } = JSON.parse(await readFile(await (await downloading).path(), "utf8"));
  const served = traceEvents.filter(({ cat }) => cat === "serving");
  expect(served.map(({ name }) => name)).toEqual(Array(4).fill("probe.sample"));

  await expect(await studio.tab("Plots")).toContainText(/Latency.*worst \d.*Traffic/);
  const energy = await studio.tab("Energy");
  await expect(energy).toContainText("An estimate");
  await expect(energy.getByRole("row", { name: /^shed/ })).toContainText(/about \d+ days/);

  await studio.call("thermostat.advice");
  await studio.tab("Logs");
  await studio.field("Filter the logs").fill("-booted");
  await expect(studio.logs.getByRole("listitem")).toHaveText([/the east bed is at/]);

  await studio.tab("Timeline");
  await studio.button("Latest").click();
  await barIn(timeline, "tab", /^owner → thermostat\.advice/).click();
  await expect(page.getByLabel("Selected in the timeline")).toContainText("thermostat.advice");
  await page.keyboard.press("g");
  await expect(barIn(timeline, "tab", /advice.*→ "/)).toBeHidden();
  await studio.tab("Logs");
  await expect(studio.logs).toHaveText("No line matches.");
});

test("the panels show a live cluster's calls and packets", { tag: "@slow" }, async ({ studio }) => {
  await studio.open();
  await studio.running();
  await studio.button("Live").click();
  await studio.running("Live");
  const timeline = await studio.tab("Timeline");
  await studio.expectCall("thermostat.average", "16", { samples: "1" });
  await expect(barIn(timeline, "tab", /probe\.sample\(\) → .*celsius: 16/)).toBeAttached();
  await expect(barIn(timeline, "web", "request").first()).toBeAttached();
  await expect(barIn(timeline, "usb", "reply").first()).toBeAttached();
  await expect(await studio.tab("Plots")).toContainText(/worst \d/);
  await expect((await studio.tab("Energy")).getByRole("row", { name: /^shed/ })).toContainText(
    "unknown",
  );
});
