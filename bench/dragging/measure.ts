// Frames a second while dragging in a large mesh, in Chromium.

import { chromium, type Locator, type Page } from "@playwright/test";
import { ServedProject } from "../../e2e/support/project.ts";
import { Studio } from "../../e2e/support/studio.ts";
import { ensureChromium } from "../../scripts/chromium.ts";
import type { Suite } from "../harness/suite.ts";
import { largeManifest } from "./large-project.ts";

const ROUNDS = 3;
const MOVES = 60;
const RADIUS = 120;
const viewport = { width: 1366, height: 768 };

/** The least that a drag can cost: one box that follows the pointer. */
const barePage = `<div style="position: fixed; width: 200px; height: 200px; translate: 500px 300px; background: teal"></div>
<script>onpointermove = (e) => document.body.firstChild.style.translate = e.x - 100 + "px " + (e.y - 100) + "px"</script>`;

/**
 * Drags round an ellipse, and gives frames a second. Chromium hands the page one move for each frame, and each is awaited, so a
 * frame counts only if it followed the pointer.
 */
async function drag(handle: Locator, abandon = false): Promise<number> {
  const page = handle.page();
  await page.bringToFront();
  const box = await handle.boundingBox();
  if (!box) throw new Error(`${handle} is not on the screen.`);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  const began = performance.now();
  for (let move = 1; move <= MOVES; move++) {
    const angle = (2 * Math.PI * move) / MOVES;
    await page.mouse.move(x + RADIUS * Math.sin(angle), y + (RADIUS / 3) * (1 - Math.cos(angle)));
  }
  const seconds = (performance.now() - began) / 1000;
  const isHeld = page.url() === "about:blank" || (await page.locator(".shield").isVisible());
  if (!isHeld) throw new Error(`The pointer did not take hold of ${handle}.`);
  if (abandon) await page.keyboard.press("Escape");
  await page.mouse.up();
  return MOVES / seconds;
}

async function dragEach(studio: Studio, bare: Page): Promise<Map<string, number[]>> {
  const { page } = studio;
  const rates = new Map<string, number[]>();
  const note = (name: string, rate: number) => rates.set(name, [...(rates.get(name) ?? []), rate]);
  const card = studio.title(studio.node("n44"));
  const drags = async (view: string, show: (name: string) => Promise<void>) => {
    await show("n44");
    note(`A card, ${view}`, await drag(card));
    await show("lan4");
    note(`A network, ${view}`, await drag(studio.title(studio.network("lan4"))));
    await show("near44");
    note(`A service, ${view}`, await drag(studio.service("near44"), true));
  };
  for (let round = 0; round < ROUNDS; round++) {
    note("The floor: one box on a bare page", await drag(bare.locator("div")));
    await drags("at full size", (name) => studio.command(name));
    await drags("all in view", () => studio.button("Show everything").click());
    await page.keyboard.press("ControlOrMeta+A");
    note("Every card at once", await drag(card));
  }
  return rates;
}

export const measure: Suite = async () => {
  const browser = await chromium.launch({ executablePath: await ensureChromium() });
  const project = await ServedProject.create("greenhouse", "mesh");
  try {
    await project.write("deployment.yaml", largeManifest());
    await project.write(
      "tests/morning.yaml",
      "steps: [{ call: far44.average, with: { samples: 1 } }]",
    );
    await project.serve();
    const bare = await browser.newPage({ viewport });
    await bare.setContent(barePage);
    const studio = new Studio(await browser.newPage({ viewport }), project.url);
    await studio.open();
    await studio.running();
    const rates = await dragEach(studio, bare);
    return { figures: [...rates].map(([label, values]) => ({ label, unit: "frames/s", values })) };
  } finally {
    await browser.close();
    await project.remove();
  }
};
