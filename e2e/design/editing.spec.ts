import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { seriousOf, violationsOn } from "../support/axe.ts";
import { expect, test } from "../support/fixtures.ts";
import type { ServedProject } from "../support/project.ts";
import { patiently, type Studio } from "../support/studio.ts";

test.use({ viewport: { width: 1366, height: 768 } });

const thermostat = "services/thermostat/thermostat.cpp";
const header = "generated/services/thermostat/service.hpp";

const clangdStatus = (page: Page) => page.getByRole("status", { name: "clangd" });
const activeTab = ({ editor }: Studio) => editor.getByRole("tab", { selected: true });

/** `SCREENSHOTS=FOLDER` also keeps a picture. */
async function audit(page: Page, view: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${view}.png` });
  const violations = await violationsOn(page, { selector: "[aria-label=Editor], .files" });
  expect.soft(seriousOf(violations)).toEqual([]);
}

/** With a manifest that is broken no build runs, so any error in C++ is clangd's. */
async function openWithoutBuilds(studio: Studio, project: ServedProject): Promise<void> {
  await project.replace("deployment.yaml", "service: probe", "service: absent");
  await studio.open();
  await studio.openFile(thermostat);
  await expect(clangdStatus(studio.page)).toHaveText("clangd is ready", patiently);
}

function killClangd({ serverId }: ServedProject): void {
  const children = readFileSync(`/proc/${serverId}/task/${serverId}/children`, "utf8");
  const isClangd = (id: string) => readFileSync(`/proc/${id}/comm`, "utf8").startsWith("clangd");
  process.kill(Number(children.match(/\d+/g)?.find(isClangd)), "SIGKILL");
}

test("complete, explain, check and follow C++", { tag: "@slow" }, async ({
  studio,
  project,
  page,
}) => {
  const { keyboard } = page;
  await openWithoutBuilds(studio, project);
  await studio.tab("Files");

  await test.step("complete a call", async () => {
    await studio.endOfLine("float sum = 0;");
    await keyboard.type("\nco_await deps.sensor.");
    await expect(page.locator(".suggest-widget")).toContainText("sample");
    await audit(page, "completion");
    await keyboard.press("Tab");
    await keyboard.type("; nope;");
    await expect(studio.code).toContainText("co_await deps.sensor.sample(); nope;");
  });

  await test.step("see an error, and mend it", async () => {
    const problems = await studio.tab("Problems");
    await expect(problems).toContainText("use of undeclared identifier 'nope'");
    await expect(studio.errorMarks).toHaveCount(1);
    await studio.endOfLine("nope");
    for (const _ of " nope;") await keyboard.press("Backspace");
    await expect(studio.errorMarks).toHaveCount(0);
  });

  await test.step("explain a name, and read its definition", async () => {
    for (const _ of "le();") await keyboard.press("ArrowLeft");
    await page.emulateMedia({ colorScheme: "dark" });
    await studio.command("Explain the name");
    await expect(page.locator(".monaco-hover:visible")).toContainText(
      "ae::call<greenhouse::reading>",
    );
    await audit(page, "hover");
    await keyboard.press("F12");
    await expect(activeTab(studio)).toHaveAccessibleName(header);
    await expect(studio.code).toContainText("sample() const");
    await keyboard.type("typed");
    await expect(studio.editor).toContainText("can only be read");
    await expect(studio.code).not.toContainText("typed");
    await keyboard.press("Alt+B");
    await expect(activeTab(studio)).toHaveAccessibleName(thermostat);
  });

  await test.step("click through to the API", async () => {
    await keyboard.press("ControlOrMeta+Home");
    // One element holds all of `  ae::task`, and its middle is not the name.
    const words = studio.code.getByText("task").first();
    const { width = 0 } = (await words.boundingBox()) ?? {};
    await words.click({ modifiers: ["ControlOrMeta"], position: { x: width - 20, y: 6 } });
    await expect(activeTab(studio)).toHaveAccessibleName("kernel/ambience/task.hpp");
  });

  await test.step("browse generated code that follows the lidl", async () => {
    await page.emulateMedia({ colorScheme: "light" });
    await studio.command("Browse the generated code");
    await studio.button("generated/services/probe/service.hpp").click();
    await expect(studio.code).toContainText("float celsius");
    await project.replace("interfaces/greenhouse.lidl", "celsius", "kelvin");
    await expect(studio.code).toContainText("float kelvin");
    await audit(page, "generated");
    await studio.openFile(thermostat);
    await expect(await studio.tab("Problems")).toContainText(
      "no member named 'celsius'",
      patiently,
    );
  });
});

test("editing outlasts the loss of clangd and of the server", { tag: "@slow" }, async ({
  studio,
  project,
  page,
}) => {
  const status = clangdStatus(page);
  await openWithoutBuilds(studio, project);
  await studio.tab("Files");
  const stopped = expect(status).toContainText("clangd has stopped");
  killClangd(project);
  await stopped;
  await expect(status).toHaveText("clangd is ready", patiently);

  await project.stop();
  await expect(status).toContainText("clangd is out of reach");
  await studio.endOfLine("float sum = 0;");
  await page.keyboard.type(" nope;");
  await audit(page, "away");
  await project.serve();
  await expect(studio.errorMarks).toHaveCount(1, patiently);
  await studio.saved();
});
