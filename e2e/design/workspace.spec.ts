import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { shared, site } from "../../packages/python-manifests/test/support/orchard.ts";
import { expect, test } from "../support/fixtures.ts";

const picture = {
  name: "plan.svg",
  mimeType: "image/svg+xml",
  buffer: Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>'),
};

test("a second deployment is drawn, built and laid out on its own, and history brings back the first", async ({
  studio,
  project,
  page,
}) => {
  const original = await project.read("deployment.yaml");
  await studio.open();
  await studio.choose(/^Deployment /, "Duplicate…");
  await studio.enter("Name", "near");
  await studio.move("thermostat", studio.node("hub"));
  await studio.drag(studio.title(studio.node("hub")), studio.canvas, { x: 320, y: 60 });
  await expect.poll(() => project.read("layout-near.json")).toContain("hub");
  expect(await project.read("layout.json")).toBeUndefined();
  expect(await project.read("deployment.yaml")).toBe(original);

  // Only a build of the chosen manifest can now succeed.
  await project.write("deployment.yaml", "broken: [");
  await page.reload();
  await expect(studio.node("hub").getByLabel("Service thermostat")).toBeVisible();
  await studio.running();

  await studio.choose(/^Deployment /, "Rename…");
  await studio.enter("Name", "close");
  await expect(studio.button("Deployment close")).toBeVisible();
  await expect.poll(() => project.read("layout-close.json")).toContain("hub");
  await studio.choose(/^Deployment /, "Delete");
  await expect(studio.canvas).toContainText("it cannot be drawn");

  await studio.choose(/^Project /, "History…");
  await page.getByRole("button", { name: /The oldest version/ }).click();
  await expect(page.getByRole("region", { name: "deployment.yaml" })).toContainText("+broken: [");
  await studio.button("Restore this version").click();
  await expect(studio.node("tab").getByLabel("Service thermostat")).toBeVisible();
  await expect.poll(() => project.read("deployment.yaml")).toBe(original);
});

test("the keyboard finds commands, boxes, files and text, and a chosen theme lasts", async ({
  studio,
  page,
}) => {
  await studio.open();
  await studio.command("hub");
  await expect(page.getByRole("tabpanel", { name: "Inspector" })).toContainText("hub");
  await studio.command("probe.cpp");
  await expect(studio.code).toContainText("AE_SERVICE");

  await page.keyboard.press("ControlOrMeta+E");
  await expect(studio.button("Show the editor")).toBeVisible();
  await studio.command("ALSO WORKS IN");
  await expect(studio.code).toContainText("also works in");
  await page.keyboard.type("it ");
  await expect(studio.code).toContainText("# it also works in");

  await page.keyboard.press("F6");
  await expect(page.getByRole("tab", { name: "Inspector" })).toBeFocused();
  for (const _ of ["status bar", "top bar", "left panel"]) await page.keyboard.press("F6");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tree")).toBeVisible();

  await studio.command("dark theme");
  await page.reload();
  await expect(page.locator(".monaco-editor").first()).toHaveCSS(
    "background-color",
    "rgb(24, 28, 36)",
  );
});

test("a copy of an example gets a picture, leaves as a zip and comes back", async ({
  studio,
  project,
  page,
}) => {
  await page.goto(`${project.url}home`);
  await studio.button("Greenhouse").click();
  await studio.enter("Name", "serre à moi");
  const readme = page.getByRole("article", { name: "README.md" });
  await expect(readme.getByRole("heading", { name: "Try it" })).toBeVisible();
  await studio.expectCall("thermostat.average", "17.5");

  await studio.tab("Files");
  const choosing = page.waitForEvent("filechooser");
  await studio.button("Upload files").click();
  await (await choosing).setFiles([picture, { ...picture, name: "run.sh" }]);
  await expect(page.getByText("run.sh was not added")).toBeVisible();
  const row = (name: string) => page.getByRole("treeitem", { name, exact: true });
  await row("pictures").press("F2");
  await studio.enter("Path", "docs");
  await row("docs/plan.svg").dragTo(row("tests"));
  await expect(row("tests/plan.svg")).toBeVisible();

  await row("README.md").click();
  await studio.button("Edit").click();
  await studio.replaceCode(
    "# Mine\n\n![The plan](tests/plan.svg) ![far](https://example.invalid/a.png) <b>bold</b>",
  );
  const downloading = page.waitForEvent("download");
  await studio.command("Export as a zip");
  const buffer = await readFile(await (await downloading).path());
  expect(await project.read("README.md")).toContain("# Greenhouse");

  await studio.command("all projects");
  const importing = page.waitForEvent("filechooser");
  await studio.button("Import a zip").click();
  await (await importing).setFiles({ name: "handed in.zip", mimeType: "application/zip", buffer });
  await studio.button("Import").click();
  await expect(studio.button("Project handed in")).toBeVisible();
  await expect(readme.getByRole("img")).toHaveJSProperty("naturalWidth", 40);
  await expect(readme).toContainText("<b>bold</b>");
});

test("the original's Python manifests become a project", async ({
  studio,
  project,
  page,
}, info) => {
  const dialog = page.getByRole("dialog", { name: "Import Python manifests" });
  const choose = async (button: string, path: string) => {
    const choosing = page.waitForEvent("filechooser");
    await studio.button(button).click();
    await (await choosing).setFiles(path);
  };
  const repository = {
    ...shared,
    "repo/sites/east/site.py": site,
    "repo/sites/a/site.py": "deploy()}",
  };
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [path, text] of Object.entries(repository)) {
    await mkdir(dirname(info.outputPath(path)), { recursive: true });
    await writeFile(info.outputPath(path), text);
    if (path.endsWith(".py") && !path.includes("/a/")) await zip.add(path, new TextReader(text));
  }
  await writeFile(info.outputPath("python.zip"), await zip.close());

  await page.goto(`${project.url}home`);
  await studio.button("Import Python manifests").click();
  await choose("Choose a zip", info.outputPath("python.zip"));
  await expect(dialog).toContainText("lidl files were not included");

  await choose("Choose a folder", info.outputPath("repo"));
  await expect(dialog.getByRole("list", { name: "Errors" })).toContainText("a/site.py:1:9");
  await expect(studio.button("Import")).toBeDisabled();
  await dialog.getByLabel("Deployment").selectOption("repo/sites/east");
  await expect(dialog.getByRole("list", { name: "Warnings" })).toContainText("never placed");
  await expect(dialog).not.toContainText("were not included");
  await studio.button("Import").click();
  await expect(studio.button("Project east")).toBeVisible();
  await expect(page.getByText("clock_stake").first()).toBeVisible();
});
