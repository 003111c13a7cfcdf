import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { expect } from "@playwright/test";
import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { audit } from "../support/audit.ts";
import { type Computer, test } from "../support/lab.ts";
import { repository } from "../support/project.ts";
import { patiently } from "../support/studio.ts";

test.use({ viewport: { width: 1366, height: 768 } });

async function upload(teacher: Computer, name: string, files: Record<string, string>) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [path, text] of Object.entries(files)) await zip.add(path, new TextReader(text));
  const buffer = Buffer.from(await zip.close());
  const [chooser] = await Promise.all([
    teacher.page.waitForEvent("filechooser"),
    teacher.button("Upload a lesson's zip").click(),
  ]);
  await chooser.setFiles({ name, mimeType: "application/zip", buffer });
}

/** The first lesson, with a step that tries to run a script and to load a picture from elsewhere. */
async function ownLesson(): Promise<Record<string, string>> {
  const folder = join(repository, "examples/lessons/01-first-service");
  const files: Record<string, string> = {};
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) files[relative(folder, path)] = await readFile(path, "utf8");
  }
  const text = "<script>alert(1)</script>\n\n![far](http://pictures.invalid/a.png)";
  const steps = [{ title: "Read this", text, hints: ["A hint."] }];
  const lesson = { format: 1, title: "Our own", summary: "By the teacher.", steps };
  return { ...files, "lesson.yaml": JSON.stringify(lesson) };
}

test("every screen of the lab works, and is accessible", { tag: "@slow" }, async ({ lab }) => {
  test.slow();
  const teacher = await lab.computerAt(lab.teacherLink);
  await teacher.enter("Your name", "Teacher");
  await expect(teacher.field("Return code")).toBeVisible();
  await audit(teacher.page, "return-code");
  const kept = await teacher.download(teacher.button("Download the code"));
  expect(kept).toContain(await teacher.keepCode());
  await expect(teacher.page.getByText("Make a class")).toBeVisible();
  await audit(teacher.page, "teacher-desk");
  await teacher.button("New class").click();
  await teacher.enter("Name", "Period 3");

  await teacher.button("Choose lessons").click();
  await upload(teacher, "Our own.zip", {
    ...(await ownLesson()),
    "lesson.yaml": "format: 1\ntitel: Oops\n",
  });
  await expect(teacher.dialog.getByRole("alert")).toContainText("lesson.yaml:2:1");
  await audit(teacher.page, "lesson-chooser");
  await upload(teacher, "Our own (1).zip", await ownLesson());
  await expect(teacher.field("Upload")).toHaveText("Added our-own.");
  await teacher.button("Move Our own up").focus();
  for (const _ of await teacher.dialog.getByRole("listitem").all()) {
    await teacher.page.keyboard.press("Enter");
  }
  await teacher.confirm("Save");

  const code = teacher.page.getByRole("definition").last();
  const oldCode = await code.innerText();
  await teacher.button("New code").click();
  await teacher.confirm("Change the code");
  await expect(code).not.toHaveText(oldCode);
  await teacher.button("Close to newcomers").click();
  await expect(teacher.field("Code")).toHaveText("Closed");
  const student = await lab.computerAt(`${lab.address}/?code=${await code.innerText()}`);
  await student.enter("Your name", "Student A");
  await expect(student.page.getByRole("alert")).toContainText("No open class");
  await audit(student.page, "entrance");
  await teacher.button("Open to newcomers").click();
  await teacher.button("Show large").click();
  await student.button("Join").click();
  await student.keepCode();
  await expect(teacher.field("Joined")).toHaveText("1 student joined");
  await audit(teacher.page, "projector");
  await teacher.confirm("Close");

  await expect(student.field("Lessons").getByRole("button").first()).toHaveText("Our own");
  await student.button("Our own").click();
  await expect(student.lesson).toContainText("<script>alert(1)</script>");
  await expect(student.lesson.locator("img")).toHaveCount(0);
  await student.openFile("services/station/station.cpp");
  await student.retype("return celsius;", "return celcius;");
  await student.button("Check").click();
  await expect(student.field("Checks")).toContainText("station.cpp:7", patiently);
  await student.button("Show hint 1 of 1").click();
  await audit(student.page, "lesson");
  await student.choose("Actions for the lesson", "Start afresh…");
  const before = student.page.url();
  await student.confirm("Delete my work and start afresh");
  await expect(student.page).not.toHaveURL(before);
  await student.running();
  // Monaco's own copying, and a live cluster's keys, must do without a secure context.
  await student.openFile("services/station/station.cpp");
  await student.endOfLine("// Step 2");
  for (const key of ["C", "V"]) await student.page.keyboard.press(`ControlOrMeta+${key}`);
  await expect(student.code.getByText("// Step 2")).toHaveCount(2);
  await student.button("Live").click();
  await student.running("Live");
  await student.expectCall("station.to_fahrenheit", "7", { celsius: "7" });
  await expect(student.page.getByRole("alert").first()).toContainText("HTTPS");
  await student.button("Simulate").click();
  await student.button("Flash all").click();
  await expect(student.dialog).toContainText("HTTPS", patiently);
  await student.confirm("Close");

  await teacher.choose("Actions for Student A", "Rename…");
  await teacher.enter("Name", "Student B");
  await expect(teacher.page.getByRole("rowheader")).toHaveText("Student B");
  await audit(teacher.page, "class");
  await teacher.page.getByRole("table").getByRole("link").click();
  await teacher.button("Grade again").click();
  await expect(teacher.field("Checks")).toContainText("(hidden)", patiently);
  await teacher.running();
  await teacher.title(teacher.node("shed")).click();
  await expect(teacher.field("Name")).toBeDisabled();
  await teacher.page.keyboard.press("Delete");
  await teacher.button("Outline").click();
  await teacher.page.keyboard.press("Enter");
  await teacher.page.keyboard.press("F2");
  await expect(teacher.page.getByRole("dialog")).toHaveCount(0);
  await expect(
    teacher.page.getByRole("button", { name: /^(Flash|New|Remove|Undo|Live|Add|Format)/ }),
  ).toHaveCount(0);
  await audit(teacher.page, "read-only");

  await student.button("Share").click();
  await student.confirm("Make a link");
  await student.confirm("Copy the link");
  const link = await student.field("Link").inputValue();
  const visitor = await lab.computerAt(lab.address);
  await visitor.field("Your name").press("ControlOrMeta+V");
  await expect(visitor.field("Your name")).toHaveValue(link);
  await visitor.page.goto(link);
  await expect(visitor.link("Sign in to fork")).toBeVisible();
  await audit(student.page, "share");
  await student.confirm("Revoke");
  await expect(visitor.page.getByRole("alert").first()).toContainText("revoked");
  await visitor.page.close();

  const desk = await student.page.context().newPage();
  await desk.goto(lab.address);
  await desk.getByRole("button", { name: "New project" }).click();
  await desk.getByLabel("Name", { exact: true }).fill("mine");
  await desk.keyboard.press("Enter");
  await desk.getByRole("link", { name: "Ambience Studio" }).and(desk.locator(".app *")).click();
  await expect(desk.getByRole("link", { name: "mine" })).toBeVisible();
  await audit(desk, "desk");
  await desk.getByRole("button", { name: /^Signed in as/ }).click();
  await desk.getByRole("menuitem", { name: "Sign out…" }).click();
  await expect(desk.getByRole("dialog")).toBeVisible();
  await audit(desk, "sign-out");
  await desk.getByRole("button", { name: "Sign out" }).click();
  await expect(student.field("Class code")).toBeVisible();

  await teacher.link("Back to the class").click();
  await teacher.choose("Actions for Student B", "Remove…");
  await teacher.confirm("Remove with all their work");
  await expect(teacher.field("Tally")).toContainText("0 students");
});
