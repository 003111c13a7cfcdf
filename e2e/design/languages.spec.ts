import { violationsOn } from "../support/axe.ts";
import { expect, test } from "../support/fixtures.ts";

test.use({ viewport: { width: 1366, height: 768 } });

const lidl = "interfaces/greenhouse.lidl";
const scenario = "tests/morning.yaml";

test("complete, follow, rename and extend lidl and YAML", async ({ studio, project, page }) => {
  const { keyboard } = page;
  const activeTab = studio.editor.getByRole("tab", { selected: true });
  const suggestions = page.locator(".suggest-widget");
  /** `SCREENSHOTS=FOLDER` keeps a picture in each theme. */
  async function picture(view: string): Promise<void> {
    const folder = process.env.SCREENSHOTS;
    for (const colorScheme of folder ? (["dark", "light"] as const) : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${folder}/${view}-${colorScheme}.png` });
    }
  }
  // Nothing here needs the compiler, so its builds never start.
  await page.route("**/api/builds", () => {});
  await studio.open();
  await studio.openFile(scenario);

  await test.step("complete a step, and follow it to the lidl", async () => {
    await studio.endOfLine("error: failed");
    await keyboard.press("Enter");
    await keyboard.press("Shift+Tab");
    await keyboard.type("ca");
    await expect(suggestions).toContainText("call");
    await keyboard.press("Tab");
    await expect(suggestions).toContainText("thermostat.average");
    await picture("completion");
    await keyboard.type("sampl");
    await keyboard.press("Tab");
    await expect.poll(() => project.read(scenario)).toContain("\n  - call: probe.sample\n");
    await keyboard.press("F12");
    await expect(activeTab).toHaveAccessibleName(lidl);
  });

  await test.step("list references, and rename as one step", async () => {
    await keyboard.press("Shift+F12");
    const references = page.getByRole("navigation", { name: "References to sample" });
    await expect(references.getByRole("listitem")).toHaveCount(3);
    await picture("references");
    await keyboard.press("Escape");
    await keyboard.press("F2");
    await studio.enter("New name", "not a name");
    await expect(studio.field("New name")).toHaveAttribute("aria-invalid", "true");
    await picture("refusal");
    await studio.enter("New name", "measure");
    await expect.poll(() => project.read(scenario)).toContain("probe.measure");
    await expect.poll(() => project.read("services/probe/probe.cpp")).toContain(" measure() {");
    await keyboard.press("ControlOrMeta+Z");
    await expect.poll(() => project.read(scenario)).not.toContain("measure");
    await expect(studio.code).toContainText("sample() -> reading");
  });

  await test.step("go by the outline, and read a layout", async () => {
    await keyboard.press("ControlOrMeta+End");
    await keyboard.press("Alt+O");
    await expect(page.getByRole("navigation", { name: "Outline" })).toBeVisible();
    await expect(studio.code.locator(".view-line", { hasText: "advice(" })).toBeInViewport();
    await keyboard.press("Home");
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
    await keyboard.press("Alt+I");
    await expect(page.locator(".monaco-hover:visible")).toContainText(/8 bytes.*celsius/is);
    await picture("hover");
  });

  await test.step("add a procedure, fix it, format it and take its stub", async () => {
    await page
      .getByRole("navigation", { name: "Outline" })
      .getByText("sample", { exact: true })
      .click();
    await keyboard.press("End");
    await keyboard.insertText("\n/// Forgets.\nreset( to:optional<raeding> )->void;");
    await studio.command("Show quick fixes");
    await expect(page.getByText("Change to reading")).toBeVisible();
    await picture("fix");
    await keyboard.press("Enter");
    await studio.button("Format").click();
    await expect(studio.code).toContainText("reset(to: optional<reading>)");
    await picture("offer");
    const selector = ".places, .editor-offer, .editor-tools";
    expect(await violationsOn(page, { selector })).toEqual([]);
    await studio.button("Add to probe.cpp").click();
    await expect(studio.code).toContainText("ae::result<> reset(");
    await expect(studio.button("Add to probe.cpp")).toBeHidden();
    await picture("stub");
  });
});
