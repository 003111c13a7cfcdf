import { expect, test } from "../support/fixtures.ts";

test.use({ template: "orchard" });

test("a sleeper is marked, its calls are seen to wait, and its battery is set against that", async ({
  studio,
  page,
}) => {
  await studio.open();
  await studio.running();
  await expect(studio.node("tree")).toContainText("sleeps, wakes every 4s");
  await expect(page.getByLabel("Wire from warden.registry to gate.registry")).toBeAttached();
  await studio.expectCall("gate.registry.list", /tree\.thermometer/);

  // One call may find it awake, but then it goes to sleep.
  await expect.poll(() => studio.seconds()).toBeGreaterThan(1);
  const timeline = page.getByRole("region", { name: "Lane of gate" });
  await expect(async () => {
    await studio.expectCall("warden.is_freezing", "false");
    await studio.tab("Timeline");
    await expect(timeline.getByLabel("tree.thermometer.celsius held for tree")).toBeVisible({
      timeout: 1000,
    });
  }).toPass();
  await expect(
    page.getByRole("region", { name: "Lane of tree" }).getByLabel("awake"),
  ).toBeAttached();
  await timeline.getByLabel(/held for tree/).click();
  await expect(page.getByLabel("Selected in the timeline")).toContainText("Held for");

  const energy = await studio.tab("Energy");
  const trade = energy.getByRole("table", { name: "Latency against battery life of tree" });
  await expect(trade.getByRole("row", { name: /^never sleeps/ })).toContainText("about 3.9 days");
  await expect(trade.getByRole("row", { name: /^50ms every 4s \(now\)/ })).toContainText("1.95 s");
  await expect(energy).toContainText(/\d+ calls? waited for it/);
});
