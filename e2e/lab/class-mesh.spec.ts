import { expect } from "@playwright/test";
import { dialogOf, expectOutcome, flashed, jobOf, withBench } from "../support/bench.ts";
import { type Computer, test } from "../support/lab.ts";
import { patiently, press } from "../support/studio.ts";

const seatOf = ({ page }: Computer, node: string) =>
  page.getByRole("listitem", { name: `Seat ${node}`, exact: true });

test("two students call each other's code, and a board behind a tab", { tag: "@slow" }, async ({
  lab,
}) => {
  test.slow();
  const teacher = await lab.computerAt(lab.teacherLink);
  const classCode = await test.step("the teacher starts the example with four seats", async () => {
    await teacher.enter("Your name", "Teacher");
    await teacher.keepCode();
    await teacher.button("New class").click();
    await teacher.enter("Name", "Period 3");
    await teacher.button("Start…").click();
    await teacher.enter("Seats", "4");
    await expect(seatOf(teacher, "seat4")).toContainText("free", patiently);
    const joining = teacher.page.getByRole("region", { name: "Joining" });
    return joining.getByRole("definition").last().innerText();
  });

  // The first is on plain HTTP. The second has a board, and so needs a secure page.
  const first = await lab.computerAt(lab.address);
  const second = await lab.computerAt(new URL(lab.teacherLink).origin);
  await withBench(second.page, async (bench) => {
    bench.plugInEmulated("microbit-v2");
    await first.join(classCode, "Student A");
    await second.join(classCode, "Student B");

    await test.step("each takes a seat, and one changes its service", async () => {
      await first.button("Take a seat").click();
      await expect(seatOf(second, "seat1")).toContainText("up", patiently);
      await second.button("Take seat2").click();
      for (const each of [first, second]) {
        await expect(each.buildStatus).toContainText("Live ·", patiently);
      }
      await second.retype("Hello, ", 'return std::string("Welcome, ").append(name);');
      await second.button("Apply edits").click();
      await expect(second.button("Restart")).toBeVisible(patiently);
      await second.running("Live");
    });

    await test.step("they call each other, from the page and along a wire", async () => {
      await second.expectCall("greeter1.greet", '"Hello, two"', { name: "two" });
      await expect(first.device("seat1.panel")).toContainText("two");
      await first.expectCall("greeter1.ask_neighbour", '"Welcome, one"', { name: "one" });
      await expect(second.logs).toContainText("a visit from one");
      await expect(first.page.locator("body")).not.toContainText("Student B");
    });

    await test.step("a call goes through a classmate's tab to the board", async () => {
      await second.button("Flash all").click();
      await jobOf(second.page, "board2")
        .getByRole("button", { name: "Choose the board…" })
        .click(patiently);
      await expectOutcome(jobOf(second.page, "board2"), flashed);
      await press(dialogOf(second.page), "Connect live");
      await expect(seatOf(teacher, "seat2").getByLabel("board2 is connected")).toBeVisible(
        patiently,
      );
      await first.expectCall("lamp2.flip", "true");
      await second.expectCall("board2.led.is_on", "true");
    });

    await test.step("a reload keeps the seat, and the teacher frees it", async () => {
      await first.page.reload();
      await first.running("Live");
      await first.expectCall("greeter2.greet", '"Welcome, again"', { name: "again" });
      await expect(seatOf(teacher, "seat1")).toContainText(/up\s*Student A/);
      await teacher.button("Free seat1").click();
      await teacher.confirm("Free it");
      await expect(first.buildStatus).toContainText("no longer has a seat");
      await teacher.button("Stop").click();
      await expect(second.buildStatus).toContainText("stopped the class mesh");
    });
  });
});
