import type { Page } from "@playwright/test";
import { audit } from "./support/audit.ts";
import { expect, test } from "./support/fixtures.ts";

test.use({ viewport: { width: 1366, height: 768 } });

/** The command that opens each dialog, and what it says once it has loaded. */
const dialogs = {
  "Search everything": "New file",
  "List the keys": "Undo",
  "Show the history": /thermostat|changed since/,
  "New file": "Path",
  "Degrade usb": "jitter",
  "Save as scenario": "thermostat",
  "Compare placements": "thermostat",
  "Mint a token": "throwaway",
  "Flash all": "shed",
  "Delete the selection": "probe",
};

/**
 * The lists are side by side, so each round shows the next tab of every one. Once only one list has
 * tabs left, the rest of the page is as the last round saw it, and is not checked again.
 */
async function auditTabs(page: Page, view: string): Promise<void> {
  const lists = await page.getByRole("tablist").all();
  const tabs = await Promise.all(lists.map((list) => list.getByRole("tab").all()));
  expect(tabs.flat().length).toBeGreaterThan(10);
  for (let round = 0; tabs.some((list) => list[round]); round++) {
    const next = tabs.flatMap((list) => list[round] ?? []);
    for (const tab of next) await tab.click();
    const onlyPanel = next.length === 1 && (await next[0]?.getAttribute("aria-controls"));
    await audit(page, `${view}-${round}`, onlyPanel ? `:has(> [id="${onlyPanel}"])` : undefined);
  }
}

test.describe("no serious accessibility fault, in either theme", { tag: "@slow" }, () => {
  test("in any dialog, an empty project or the home page", async ({ studio, project, page }) => {
    await studio.open();
    await studio.running();
    await studio.move("thermostat", studio.node("hub"));
    await studio.call("thermostat.advice");
    await studio.command("Cut web at hub");
    await page.getByRole("button", { name: /^Deployment / }).click();
    await audit(page, "menu");
    await page.keyboard.press("Escape");

    await studio.title(studio.node("shed")).click();
    for (const [command, shows] of Object.entries(dialogs)) {
      await studio.command(command);
      await expect(page.getByRole("dialog")).toContainText(shows);
      await audit(page, command);
      await page.keyboard.press("Escape");
    }

    await project.stop();
    await studio.move("thermostat", studio.node("tab"));
    await project.replace("deployment.yaml", "in: hub", "in: nowhere");
    await audit(page, "no-server");
    await project.serve();
    await page.getByRole("alert").getByRole("button", { name: "Compare" }).click();
    await audit(page, "conflict");
    await studio.button("Keep theirs").click();
    await expect(await studio.tab("Problems")).toContainText("nowhere");
    await audit(page, "problems");

    await page.goto(`${project.url}home`);
    await expect(page.getByRole("region", { name: "Examples" })).toBeVisible();
    await audit(page, "home");
    await studio.button("New project").click();
    await studio.enter("Name", "empty");
    await expect(studio.canvas).toBeVisible();
    await auditTabs(page, "empty");
  });

  test.describe(() => {
    test.use({ template: "camera-trap" });

    test("in any tab of a busy project", async ({ studio, page }) => {
      await studio.open();
      await studio.running();
      await studio.command("README.md");
      await studio.command("services .cpp");
      await studio.command("detection");
      await auditTabs(page, "busy");
    });
  });
});
