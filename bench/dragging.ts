// `npx tsx bench/dragging.ts [ROUNDS]`: frames a second while dragging in a large mesh, in Chromium.
// docs/performance.md has the method and the figures.

import { loadavg } from "node:os";
import { chromium, type Locator, type Page } from "@playwright/test";
import { ServedProject } from "../e2e/support/project.ts";
import { Studio } from "../e2e/support/studio.ts";
import { ensureChromium } from "../scripts/chromium.ts";
import { largeManifest } from "./large-project.ts";

const ROUNDS = Number(process.argv[2] ?? 5);
const MOVES = 60;
const RADIUS = 120;
const viewport = { width: 1366, height: 768 };

/** The least that a drag can cost: one box that follows the pointer. */
const barePage = `<div style="position: fixed; width: 200px; height: 200px; translate: 500px 300px; background: teal"></div>
<script>onpointermove = (e) => document.body.firstChild.style.translate = e.x - 100 + "px " + (e.y - 100) + "px"</script>`;

interface Figure {
  fps: number;
  /** Milliseconds of processor time a frame, which a busy machine changes far less than the rate. */
  pageCpu: number;
  allCpu: number;
}

/** Reads the processor time of a page's main thread, and of all of Chromium, in milliseconds. */
async function cpuClock(page: Page) {
  const [tab, whole] = [
    await page.context().newCDPSession(page),
    await browser.newBrowserCDPSession(),
  ];
  await tab.send("Performance.enable");
  return async () => {
    const { metrics } = await tab.send("Performance.getMetrics");
    const { processInfo } = await whole.send("SystemInfo.getProcessInfo");
    return {
      page: 1000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN),
      all: 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0),
    };
  };
}

/**
 * Drags round an ellipse. Chromium hands the page one move for each frame, and each is awaited, so a
 * frame counts only if it followed the pointer.
 */
async function drag(handle: Locator, abandon = false): Promise<Figure> {
  const page = handle.page();
  const readCpu = await cpuClock(page);
  await page.bringToFront();
  const box = await handle.boundingBox();
  if (!box) throw new Error(`${handle} is not on the screen.`);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  const before = await readCpu();
  const began = performance.now();
  for (let move = 1; move <= MOVES; move++) {
    const angle = (2 * Math.PI * move) / MOVES;
    await page.mouse.move(x + RADIUS * Math.sin(angle), y + (RADIUS / 3) * (1 - Math.cos(angle)));
  }
  const seconds = (performance.now() - began) / 1000;
  const after = await readCpu();
  const isHeld = page.url() === "about:blank" || (await page.locator(".shield").isVisible());
  if (!isHeld) throw new Error(`The pointer did not take hold of ${handle}.`);
  if (abandon) await page.keyboard.press("Escape");
  await page.mouse.up();
  return {
    fps: MOVES / seconds,
    pageCpu: (after.page - before.page) / MOVES,
    allCpu: (after.all - before.all) / MOVES,
  };
}

async function measure(studio: Studio, bare: Page): Promise<Map<string, Figure[]>> {
  const { page } = studio;
  const figures = new Map<string, Figure[]>();
  const note = (name: string, figure: Figure) =>
    figures.set(name, [...(figures.get(name) ?? []), figure]);
  const card = studio.title(studio.node("n44"));
  const drags = async (view: string, show: (name: string) => Promise<void>) => {
    await show("n44");
    note(`a card, ${view}`, await drag(card));
    await show("lan4");
    note(`a network, ${view}`, await drag(studio.title(studio.network("lan4"))));
    await show("near44");
    note(`a service, ${view}`, await drag(studio.service("near44"), true));
  };
  for (let round = 0; round < ROUNDS; round++) {
    note("floor", await drag(bare.locator("div")));
    await drags("at full size", (name) => studio.command(name));
    await drags("all in view", () => studio.button("Show everything").click());
    await page.keyboard.press("ControlOrMeta+A");
    note("every card at once", await drag(card));
  }
  return figures;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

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

  const figures = await measure(studio, bare);
  const floor = figures.get("floor") ?? [];
  const rows = [...figures].map(([name, rounds]) => {
    const middle = (read: (figure: Figure, round: number) => number) =>
      Number(median(rounds.map(read)).toPrecision(2));
    const row = {
      "frames a second": middle(({ fps }) => fps),
      slowest: Math.round(Math.min(...rounds.map(({ fps }) => fps))),
      "over the floor": middle(({ fps }, round) => fps / (floor[round]?.fps ?? NaN)),
      "page CPU (ms)": middle(({ pageCpu }) => pageCpu),
      "all CPU (ms)": middle(({ allCpu }) => allCpu),
    };
    return [name, row];
  });
  console.table(Object.fromEntries(rows));
  console.log(`load average ${loadavg()[0]?.toFixed(1)}`);
} finally {
  await browser.close();
  await project.remove();
}
