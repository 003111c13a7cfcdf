import { expect, test } from "../support/fixtures.ts";

const probe = "services/probe/probe.cpp";

test("a call has a trace, groups have metrics, and a crash links to its line", async ({
  studio,
  project,
  page,
}) => {
  await project.replace(probe, "++taken_;", "std::vector<int>(3).at(taken_++) = 1;");
  await page.setViewportSize({ width: 900, height: 800 });
  await studio.open();
  await studio.running();

  const call = await studio.call("thermostat.average", { samples: "2" });
  await call.getByText("Trace").click();
  await expect(call.getByRole("rowheader")).toHaveText([
    "thermostat.average",
    "probe.sample",
    "probe.sample",
  ]);
  expect((await studio.field("Service").boundingBox())?.width).toBeGreaterThan(120);

  const metrics = await studio.tab("Metrics");
  const cells = metrics.getByRole("row", { name: /^thermostat/ }).getByRole("cell");
  await expect(cells.nth(1)).toHaveText("1");
  await studio.call("thermostat.average", { samples: "2" });
  await expect(cells.nth(1)).toHaveText("2");
  await expect(cells.nth(2)).toHaveText("1");

  await studio.tab("Logs");
  await studio.logs.getByRole("button", { name: RegExp(`^${probe}:\\d+$`) }).click();
  await expect(studio.code).toContainText("class probe");
  await page.keyboard.type("/*here*/");
  await expect.poll(() => project.read(probe)).toMatch(/^\/\*here\*\/.*at\(taken_\+\+\)/m);
});

test("the inspector sets a group's watchdog and back-off", async ({ studio, project }) => {
  await studio.open();
  await studio.title(studio.group("drivers")).click();
  await studio.enter("Watchdog", "250ms");
  await studio.enter("Back-off", "100ms");
  await expect
    .poll(() => project.read("deployment.yaml"))
    .toMatch(/watchdog: 250ms.*backoff: 100ms/s);
});
