import { expect, test } from "../support/fixtures.ts";
import { patiently } from "../support/studio.ts";

test.use({ viewport: { width: 1366, height: 768 } });

test("scenarios run from the Tests panel, and their results age", { tag: "@slow" }, async ({
  studio,
  project,
  page,
}) => {
  const morning = (await project.read("tests/morning.yaml")) ?? "";
  await project.write("tests/noon.yaml", morning.replace("expect: heat", "expect: <b>air</b>"));
  // The manifest has no LED, so the images must gain one for this scenario.
  await project.write(
    "tests/light.yaml",
    "# It is dark.\nsteps: [{ check: shed.led, expect: false }]",
  );
  await project.write("tests/real.yaml", "on: live\nsteps: [wait: 1s]");
  await project.write("tests/typo.yaml", "steps: [call: probe.simple]");
  await studio.open();
  const panel = await studio.tab("Tests");
  const row = (name: string) => panel.getByRole("listitem", { name: `tests/${name}.yaml` });
  const results = panel.getByRole("status", { name: "Results" });

  await page.keyboard.press("Alt+T");
  await expect(results).toHaveText("2 passed, 1 failed, 1 with errors", patiently);
  await expect(page.getByRole("tab", { name: /^Tests/ })).toHaveText("Tests1");
  await expect(row("real")).toContainText("live only");
  await expect(row("typo")).toContainText("'simple'");
  await expect(row("noon")).toContainText('gave "heat the east bed", expected "<b>air</b> the');
  await expect(row("noon")).toContainText("thermostat: the east bed is at 20");
  await row("noon").getByRole("button", { name: "tests/noon.yaml:5" }).click();
  await expect(studio.code).toContainText("<b>air</b>");

  await studio.move("thermostat", studio.node("hub"));
  await expect(results).toHaveText("3 out of date, 1 with errors");
  await studio.button("Undo move thermostat").click();
  await expect(results).toHaveText("2 passed, 1 failed, 1 with errors");
  await project.write("tests/noon.yaml", morning);
  await expect(row("noon")).toContainText("out of date");
  await studio.button("Run noon.yaml").click();
  await expect(results).toHaveText("3 passed, 1 with errors", patiently);

  await project.write(
    "tests/long.yaml",
    `steps:\n${"  - { call: probe.sample, repeat: 1000000 }\n".repeat(50)}`,
  );
  await studio.button("Run long.yaml").click();
  await expect(results).toContainText("Simulating tests/long.yaml", patiently);
  await studio.expectCall("thermostat.average", "16", { samples: "1" });
  await panel.getByRole("button", { name: "Stop" }).click();
  await expect(row("long")).toContainText("not run");

  await project.replace("services/probe/probe.cpp", "++taken_;", "++mistaken;");
  await expect(row("morning")).toContainText("out of date");
  await studio.button("Run morning.yaml").click();
  await expect(panel.getByRole("alert")).toContainText("services/probe/probe.cpp:7", patiently);
});

test("a first scenario, compared and applied", async ({ studio, project, page }) => {
  const manifest = (await project.read("deployment.yaml")) ?? "";
  await studio.open();
  await studio.openFile("tests/morning.yaml");
  await studio.command("Delete the open file");
  await (await studio.tab("Tests")).getByRole("button", { name: "New scenario" }).click();
  await studio.enter("Name", "first");
  await expect(studio.code).toContainText("call: probe.sample");
  await studio.saved();
  await project.replace(
    "tests/first.yaml",
    "probe.sample",
    "thermostat.average\n    with: { samples: 4 }",
  );
  await expect(studio.code).toContainText("samples: 4");

  await studio.title(studio.service("thermostat")).click();
  await studio.button("Compare placements").click();
  await page.getByRole("checkbox", { name: "Check that real images fit" }).uncheck();
  await studio.button("Compare").click();
  const status = page.getByRole("status", { name: "Comparison" });
  await expect(status).toHaveText("3 of 3 pass · first.yaml, seed 1", patiently);
  const rows = page.getByRole("table", { name: "Placements" }).locator("tbody");
  await expect(rows).toHaveText([/^1.*in shed/, /^2.*in hub/, /^3.*in tab.*current$/]);
  expect(await project.read("deployment.yaml")).toBe(manifest);

  await studio.button("Apply thermostat in shed").click();
  await expect(studio.node("shed")).toContainText("thermostat");
  await studio.saved();
  expect(await project.read("deployment.yaml")).toBe(manifest.replace("in: tab", "in: shed"));
  await studio.command("Compare placements");
  await expect(rows.first()).toContainText("current");
  await expect(page.getByRole("dialog")).not.toContainText("out of date");
  await page.keyboard.press("Escape");
  await studio.button("Undo move thermostat").click();
  await expect.poll(() => project.read("deployment.yaml")).toBe(manifest);

  await project.replace("deployment.yaml", "latency: 2ms", "latency: 9ms");
  await studio.button("Compare placements").click();
  await expect(page.getByRole("dialog")).toContainText("out of date");
});

test.describe("the camera trap", () => {
  test.use({ template: "camera-trap" });

  test("detection belongs on the camera when frames are empty", { tag: "@slow" }, async ({
    studio,
    project,
    page,
  }) => {
    // Too short for a frame to cross the XBee link.
    await project.replace("tests/false-alarm.yaml", "no_animal", "no_animal, within: 300ms");
    await studio.open();
    await studio.command("Compare placements");
    const service = (name: string) => page.getByRole("checkbox", { name: RegExp(`^${name} in`) });
    const others = ["sentry", "capture", "recognition"];
    for (const name of ["detection", ...others]) await service(name).check();
    await expect(page.getByLabel("Placements to try")).toContainText(
      "625 placements, and the limit is 128",
    );
    await expect(studio.button("Compare")).toBeDisabled();

    await service("sentry").uncheck();
    await studio.button("Compare").click();
    const status = page.getByRole("status", { name: "Comparison" });
    const rows = page.getByRole("table", { name: "Placements" }).locator("tbody");
    await expect(rows.nth(2)).toBeVisible(patiently);
    await studio.button("Stop").click();
    await expect(status).toContainText(/Stopped after \d+ of 125/);

    for (const name of others) await service(name).uncheck();
    await studio.button("Compare").click();
    await expect(status).toHaveText("4 of 5 pass · false-alarm.yaml, seed 1", patiently);
    await expect(rows.first()).toContainText(/^1detection in camera.*current$/);
    await expect(rows.last()).toContainText("detection in motionfails the scenario");
    await studio.button("Energy (estimate)").click();
    await expect(rows.nth(3)).toContainText("detection in camera");
    await rows.first().getByRole("button", { expanded: false }).click();
    await rows.last().getByRole("button", { expanded: false }).click();
    await expect(rows.first()).toContainText("capture.trigger");
  });
});
