import { expect, test } from "../support/fixtures.ts";
import { Studio } from "../support/studio.ts";

const manifest = "deployment.yaml";

test("a second tab and an outside editor are followed, and undo spares their work", async ({
  studio,
  project,
  context,
}) => {
  const original = (await project.read(manifest)) ?? "";
  const second = new Studio(await context.newPage(), project.url);
  await studio.open();
  await second.open();

  await studio.move("thermostat", studio.node("hub"));
  await expect(second.node("hub").getByLabel("Service thermostat")).toBeVisible();
  await second.endOfLine("groups:");
  await second.page.keyboard.type(" # second");
  await expect(studio.code).toContainText("groups: # second");
  await project.replace(manifest, "latency: 2ms", "latency: 9ms");
  await expect(studio.network("web")).toContainText("9ms");

  await studio.button("Undo move thermostat").click();
  await expect
    .poll(() => project.read(manifest))
    .toBe(original.replace("groups:", "groups: # second").replace("2ms", "9ms"));
});

test("edits made while the server is away survive, and a clash is the user's to settle", async ({
  studio,
  project,
  page,
}) => {
  await studio.open();
  await expect(studio.code).toBeVisible();
  await project.stop();
  await studio.move("thermostat", studio.node("hub"));
  await studio.endOfLine("groups:");
  await page.keyboard.type(" # mine");
  await expect(page.getByText("Your edits are kept in this browser")).toBeVisible();
  await expect(studio.saveStatus).toHaveText("Not saved");
  await page.goto("about:blank");

  await project.replace(manifest, "in: tab", "in: shed");
  await project.replace(manifest, "latency: 2ms", "latency: 9ms");
  const theirs = await project.read(manifest);
  await project.serve();
  await studio.open();
  await studio.button("Compare").click();
  await expect(page.getByRole("dialog")).toContainText(/in: hub.*in: shed/s);
  expect(await project.read(manifest)).toBe(theirs);

  await studio.button("Keep mine").click();
  await expect.poll(() => project.read(manifest)).toMatch(/9ms.*# mine.*in: hub/s);
  await studio.running();
  await page.keyboard.press("ControlOrMeta+Z");
  await expect.poll(() => project.read(manifest)).toMatch(/9ms.*# mine.*in: shed/s);
});

test("files are made, deleted and brought back", async ({ studio, project, page }) => {
  await studio.open();
  await studio.tab("Files");
  await studio.button("New file").click();
  await studio.enter("Path", "../outside.md");
  await expect(studio.field("Path")).toHaveAccessibleDescription(/Use a path such as/);
  await studio.enter("Path", "notes.md");
  await page.keyboard.type("Water on Fridays");
  await expect.poll(() => project.read("notes.md")).toBe("Water on Fridays");

  await page.getByRole("treeitem", { name: "notes.md" }).press("Delete");
  await expect.poll(() => project.read("notes.md")).toBeUndefined();
  await page.keyboard.press("ControlOrMeta+Z");
  await expect.poll(() => project.read("notes.md")).toBe("Water on Fridays");
});
