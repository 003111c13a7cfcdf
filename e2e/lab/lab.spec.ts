import { expect } from "@playwright/test";
import { test } from "../support/lab.ts";
import { patiently } from "../support/studio.ts";

test.use({ viewport: { width: 1366, height: 768 } });

const markup = `=1+1 <img src=x onerror="alert(1)"><b>B</b>`;
const firstLesson = "Your first service";

test("a teacher and two students, from the printed link to the grades", { tag: "@slow" }, async ({
  lab,
}) => {
  const teacher = await lab.computerAt(lab.teacherLink);
  const rowOf = (name: string) => teacher.page.getByRole("row").filter({ hasText: name });

  const classCode = await test.step("the teacher makes a class", async () => {
    await teacher.enter("Your name", "Teacher");
    await teacher.keepCode();
    await teacher.button("New class").click();
    await teacher.enter("Name", "Period 3");
    const joining = teacher.page.getByRole("region", { name: "Joining" });
    await expect(joining).toContainText("need HTTPS");
    return joining.getByRole("definition").last().innerText();
  });
  const classPage = teacher.page.url();

  const first = await lab.computerAt(lab.address);
  const second = await lab.computerAt(lab.address);
  const returnCode = await first.join(classCode.toLowerCase(), "Student A");
  await second.join(classCode, markup);
  await expect(rowOf(markup)).toBeVisible();
  await expect(teacher.page.locator("main img, main b")).toHaveCount(0);

  await test.step("a student fails a check, on plain HTTP", async () => {
    expect(await first.page.evaluate(() => isSecureContext)).toBe(false);
    await first.button(firstLesson).click();
    await first.running();
    await first.button("Next").click();
    await first.lesson.getByRole("button", { name: /^Show hint 1/ }).click();
    await expect(first.lesson.getByRole("region", { name: /^Hint/ })).toHaveCount(1);
    await first.retype("return celsius;", "return celsius * 9 / 5 + 32;");
    await first.button("Check").click();
    await expect(first.field("Grade")).toHaveText(/^1 of \d+ passed$/, patiently);
    await expect(first.field("Checks")).toContainText(/0 of \d+ hidden checks? passed/);
    await expect(
      first
        .field("Checks")
        .getByRole("button", { name: /^tests/ })
        .first(),
    ).toBeVisible();
    await expect(rowOf("Student A")).toContainText(/1\/\d+ · step 2/);
  });
  const work = first.page.url();

  await test.step("the other student cannot open that work", async () => {
    await second.page.goto(work);
    await expect(second.page.getByRole("alert")).toContainText("not yours");
    const status = await second.page.evaluate(
      async (url) => (await fetch(url)).status,
      `${work}api/project`,
    );
    expect(status).toBe(404);
  });

  await test.step("a link is read, forked and revoked", async () => {
    await first.button("Share").click();
    await first.confirm("Make a link");
    await first.confirm("Copy the link");
    await expect(first.button("Copied")).toBeVisible();
    const link = await first.field("Link").inputValue();
    await second.page.goto(link);
    await second.running();
    await second.expectCall("station.to_fahrenheit", "212", { celsius: "100" });
    await expect(second.button("Live")).toHaveCount(0);
    await expect(second.page.locator("body")).not.toContainText("Student A");
    await second.button("Fork").click();
    await second.saved();
    const fork = second.page.url();
    await first.confirm("Revoke");
    await expect(first.field("Link")).toHaveCount(0);
    await first.confirm("Close");
    await second.page.goto(link);
    await expect(second.page.getByRole("alert")).toContainText("revoked");
    await expect(second.page.locator(`a[href="${new URL(fork).pathname}"]`)).toContainText("fork");
    await second.page.close();
  });

  const newCode = await test.step("being reset while editing loses nothing", async () => {
    await teacher.choose("Actions for Student A", "Reset access…");
    await teacher.confirm("Reset");
    const code = await teacher.field("Return code").innerText();
    await teacher.confirm("Done");
    await expect(first.page.getByRole("alert").first()).toContainText("You are signed out");
    await first.retype("co_return 0.0F;", "co_return 1; // unsent");
    await expect(first.saveStatus).toHaveText("Not saved");
    await first.choose(/^Signed in as/, "Sign out…");
    await expect(first.dialog.getByRole("alert")).toContainText("station.cpp");
    await first.confirm("Cancel");
    await first.button("Sign in again").click();
    await first.enter("Return code", returnCode);
    await expect(first.dialog).toContainText("nobody's return code");
    await first.enter("Return code", code);
    await first.saved();
    return code;
  });

  await test.step("signing out leaves nothing behind", async () => {
    await first.choose(/^Signed in as/, "Sign out…");
    await first.confirm("Sign out");
    await first.field("Class code").press("ControlOrMeta+V");
    await expect(first.field("Class code")).toHaveValue(" ");
    expect(await first.page.context().storageState()).toEqual({ cookies: [], origins: [] });
    await first.page.close();
  });

  await test.step("the student goes on at another computer, as the teacher watches", async () => {
    await rowOf("Student A").getByRole("link").click();
    await expect(teacher.code).toContainText("unsent");
    await teacher.retype("unsent", "the teacher's");
    const other = await lab.computerAt(lab.address);
    await other.button("Use your return code").click();
    await other.enter("Return code", newCode);
    await other.button(firstLesson).click();
    await expect(other.lesson.getByRole("region", { name: "Hint 1" })).toBeVisible();
    await other.retype(
      "unsent",
      "auto c = co_await deps.sensor.sample(); if (!c) co_return c.error(); co_return to_fahrenheit(*c);",
    );
    await expect(teacher.code).toContainText("c.error()");
    await expect(teacher.code).not.toContainText("teacher's");
    await other.button("Check").click();
    await expect(other.field("Grade")).toHaveText(/^(\d+) of \1 passed$/, patiently);
    await expect(other.button("Next lesson")).toBeVisible();
    await other.page.close();
    await expect(teacher.field("Grade")).toHaveText(/^(\d+) of \1 passed$/);
  });

  await test.step("the grades are a CSV with no formula", async () => {
    await teacher.link("Back to the class").click();
    await expect(teacher.page).toHaveURL(classPage);
    await expect(rowOf("Student A").getByLabel("passed")).toBeVisible();
    const csv = await teacher.download(teacher.link("Grades as CSV"));
    expect(csv).toMatch(/^"Student A","\S+",100,/m);
    expect(csv).toContain(`\n"'=1+1 <img`);
  });
});
