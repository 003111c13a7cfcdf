import { expect, test } from "../support/fixtures.ts";

const manifest = "deployment.yaml";

test("a broken manifest leaves the last good drawing, and its cluster running", async ({
  studio,
  project,
  page,
}) => {
  await studio.open();
  await studio.running();
  await studio.endOfLine("hub: {");
  await page.keyboard.type(" ]");
  await expect(studio.canvas).toContainText("this is its last good drawing");
  await expect(studio.errorMarks.first()).toBeVisible();
  await expect(await studio.tab("Problems")).toContainText("deployment.yaml:9:");
  await studio.saved();
  const broken = await project.read(manifest);

  await studio.move("thermostat", studio.node("hub"));
  await expect(page.getByText("Mend deployment.yaml first")).toBeVisible();
  await studio.saved();
  expect(await project.read(manifest)).toBe(broken);
  await expect((await studio.call("thermostat.average")).getByLabel("Result")).toHaveText("17.5");

  await studio.endOfLine("hub: {");
  await page.keyboard.press("Backspace");
  await studio.running();
  await expect(studio.canvas).not.toContainText("last good drawing");
});

test("files that are broken from the start open as text, and are left alone", async ({
  studio,
  project,
  page,
}) => {
  await project.replace(manifest, "groups:", "<<<<<<< HEAD\ngroups:");
  await project.write("layout.json", "{ oops");
  await project.write("tests/wide.yaml", Buffer.from("\uFEFFsteps: []", "utf16le"));
  await studio.open();
  await expect(studio.canvas).toContainText("it cannot be drawn");
  await studio.openFile("tests/wide.yaml");
  await expect(studio.editor).toContainText("UTF-16");

  await studio.button("Go to line 12").click();
  await expect(studio.code).toContainText("<<<<<<< HEAD");
  await page.keyboard.press("ControlOrMeta+Shift+K");
  await studio.drag(studio.title(studio.node("hub")), studio.canvas, { x: 320, y: 60 });
  await expect(page.getByText("Positions are not saved until layout.json")).toBeVisible();
  await studio.saved();
  expect(await project.read("layout.json")).toBe("{ oops");
});

test("wrong names, interfaces and routes are marked where they are", async ({
  studio,
  project,
}) => {
  await studio.open();
  const problems = await studio.tab("Problems");
  const original = (await project.read(manifest)) ?? "";
  const faults = [
    { from: "in: drivers", to: "in: drviers", box: "probe", says: /drivers.*deployment.yaml:18:9/ },
    {
      from: "service: probe",
      to: "service: thermostat",
      box: "thermostat",
      says: /greenhouse::sensor/,
    },
    { from: "[usb, web]", to: "[web]", box: "thermostat", says: /route.*deployment.yaml:22:/ },
  ];
  for (const { from, to, box, says } of faults) {
    await project.write(manifest, original.replace(from, to));
    await expect(problems).toContainText(says);
    await expect(studio.service(box).getByRole("button", { name: /problem/ })).toBeVisible();
    await problems.getByRole("button").first().click();
    await expect(studio.errorMarks.first()).toBeVisible();
  }
});

test("a BOM, CRLF and a missing last newline are kept", async ({ studio, project }) => {
  const windows = `\uFEFF${(await project.read(manifest))?.trimEnd().replaceAll("\n", "\r\n")}`;
  await project.write(manifest, windows);
  await studio.open();
  await studio.move("thermostat", studio.node("hub"));
  await expect.poll(() => project.read(manifest)).toBe(windows.replace("in: tab", "in: hub"));
  await studio.running();
});

test("what users write stays text", async ({ studio, project, page }) => {
  const markup = "<img src=x onerror=alert(1)><b>bold";
  await project.write(`${markup}.md`, markup);
  await studio.open();

  const call = await studio.call("thermostat.advice", { room: markup });
  await expect(call.getByLabel("Result")).toHaveText(`"heat ${markup}"`);
  await expect(studio.logs).toContainText(`${markup} is at 16`);

  await project.replace(manifest, "platform: nodejs", `platform: "${markup}"`);
  await expect(studio.node("hub")).toContainText(markup);
  await expect(await studio.tab("Problems")).toContainText(markup);
  await studio.errorMarks.first().hover({ force: true });
  await expect(page.locator(".monaco-hover").getByText("<b>bold")).toBeVisible();
  await expect(page.locator("img[src=x], b")).toHaveCount(0);

  await studio.openFile(`${markup}.md`);
  await expect(studio.code).toHaveText(markup);
  await expect(page.locator("img[src=x], b")).toHaveCount(0);
});
