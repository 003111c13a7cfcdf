// Takes docs/images/studio.png from the running example: npx tsx e2e/screenshot.ts

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { ensureChromium } from "../scripts/chromium.ts";
import { ServedProject } from "./support/project.ts";
import { Studio } from "./support/studio.ts";

const path = fileURLToPath(new URL("../docs/images/studio.png", import.meta.url));

const browser = await chromium.launch({ executablePath: await ensureChromium() });
const project = await ServedProject.create("greenhouse", "greenhouse");
try {
  await project.serve();
  const viewport = { width: 1480, height: 860 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5 });
  const studio = new Studio(page, project.url);
  await studio.open();

  // The same call from two places, and a third place on the way.
  await studio.move("thermostat", studio.node("shed"));
  await studio.call("thermostat.advice");
  await studio.move("thermostat", studio.node("tab"));
  await studio.call("thermostat.advice");
  await studio.openFile("interfaces/greenhouse.lidl");
  await studio.openFile("services/thermostat/thermostat.cpp");
  await studio.code.getByText("co_await").first().waitFor();
  await page.getByText("clangd is ready").waitFor({ timeout: 60_000 });
  const drivers = studio.group("drivers");
  await studio.carry(studio.title(studio.service("thermostat")), drivers, { x: 4, y: 60 });
  await page.screenshot({ path, animations: "disabled" });
} finally {
  await browser.close();
  await project.remove();
}
