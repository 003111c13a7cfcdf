import type { Locator } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";

const lineOf = (panel: Locator, label: string) =>
  panel.getByTitle(`${label}: `).getByRole("definition");

function greyLevels(canvas: HTMLCanvasElement): string {
  const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
  return [...(image?.data ?? [])].filter((_, at) => at % 4 === 0).join(" ");
}

/** A dark disc on yellow. */
function drawPhoto(): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: 600, height: 400 });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = "#ff0";
  context.fillRect(0, 0, 600, 400);
  context.fillStyle = "#000";
  context.arc(300, 200, 60, 0, 7);
  context.fill();
  return canvas.toDataURL().replace(/.*,/, "");
}

test.describe("the camera trap", () => {
  test.use({ template: "camera-trap" });

  test("runs by itself, and takes my waves, clicks and pictures", { tag: "@slow" }, async ({
    studio,
    project,
    page,
  }) => {
    const panel = studio.device("ranger.panel");
    const view = studio.field("What camera.camera sees");
    const frame = studio.field("The last frame of camera.camera");
    await studio.open();
    await studio.running();
    await expect(frame).toBeVisible();
    await expect(lineOf(panel, "last")).toHaveText(/deer|boar|fox|hare/);
    await expect(panel.getByRole("img", { name: "A plot of match" })).toBeVisible();

    const addPicture = async (name: string, buffer: Buffer) => {
      const chooser = page.waitForEvent("filechooser");
      await studio.button("Add pictures of your own").click();
      await (await chooser).setFiles({ name, mimeType: "image/png", buffer });
    };
    await addPicture("a.png", Buffer.from("no"));
    await expect(page.getByText("a.png was not added")).toBeVisible();
    const photo = Buffer.from(await page.evaluate(drawPhoto), "base64");
    await addPicture("my <photo>.png", photo);
    await expect(view).toHaveValue("pictures/my-photo.pgm");

    // The simulation has started afresh, and nothing stirs unless I make it.
    await studio.button("Take a picture").click();
    const saved = (await project.read("pictures/my-photo.pgm"))?.trim().split(/\s+/).slice(4) ?? [];
    expect([saved[0], saved[48 * 128 + 64]]).toEqual(["226", "0"]);
    await expect.poll(() => frame.evaluate(greyLevels)).toBe(saved.join(" "));

    // A photo that was put in the folder is converted when it is chosen.
    await project.write("pictures/dropped.png", photo);
    await view.selectOption("dropped.png");
    await expect(view).toHaveValue("pictures/dropped.pgm");
    await expect(view).not.toContainText("dropped.png");
    await expect
      .poll(() => project.read("pictures/dropped.pgm"))
      .toBe(await project.read("pictures/my-photo.pgm"));

    await studio.command("Point camera.camera at deer");
    await expect(async () => {
      await studio.button("Wave at motion.motion").press("Enter");
      await expect(lineOf(panel, "last")).toHaveText("deer", { timeout: 2000 });
    }).toPass();
  });
});

test.describe("a bare node", () => {
  test.use({ template: "empty" });

  test("has widgets that work by keyboard, and a panel that works live", { tag: "@slow" }, async ({
    studio,
    project,
    page,
  }) => {
    const tab = "format: 1\nnodes:\n  tab: { platform: browser, devices: [panel] }\n";
    const devices = "{ led, display, button, thermometer, pin: { kind: gpio, pin: P12 } }";
    const board = `  bit: { platform: microbit-v2, devices: ${devices} }\n`;
    await project.write("deployment.yaml", tab + board);
    await studio.open();
    await studio.running();

    await studio.call("bit.display.show_text", { text: "T" });
    await expect(studio.field("bit.display shows ##### ..#.. ..#.. ..#.. ..#..")).toBeVisible();
    await expect(studio.field("bit.led is on")).toBeVisible();

    const button = studio.button("Press bit.button");
    await button.focus();
    await page.keyboard.down("Space");
    await expect(button).toHaveAttribute("data-active", "true");
    await page.keyboard.up("Space");
    await expect(button).toHaveAttribute("data-active", "false");

    await studio.field("bit.thermometer").press("ArrowRight");
    await studio.expectCall("bit.thermometer.celsius", "20.5");
    await studio.command("Set bit.thermometer");
    await studio.enter("Value", "61");
    await expect(page.getByText("Give a number from -20 to 60.")).toBeVisible();
    await studio.enter("Value", "-3");
    await studio.expectCall("bit.thermometer.celsius", /^-3(\.0)?$/);
    await studio.field("Level at bit.pin").selectOption("high");
    await studio.expectCall("bit.pin.read", "true");

    await project.write("deployment.yaml", tab);
    await expect(studio.node("bit")).toBeHidden();
    await page.getByText("Live", { exact: true }).click();
    await studio.running("Live");
    const panel = studio.device("tab.panel");
    await studio.call("tab.panel.show", { label: "note", text: "<b>plain</b>" });
    await expect(lineOf(panel, "note")).toHaveText("<b>plain</b>");
    const waited = studio.call("tab.panel.wait_for_click", { label: "Go" });
    await panel.getByRole("button", { name: "Go" }).click();
    await expect((await waited).getByLabel("Result")).toHaveText("true");
  });
});
