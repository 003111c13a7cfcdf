// Boards on the desk: each is a probe on WebUSB and a port on Web Serial, behind one cable.

import { readFile } from "node:fs/promises";
import type { Duplex } from "node:stream";
import { platforms } from "@ambience/manifest-model";
import type { Locator, Page } from "@playwright/test";
import { type BoardModel, boardModel } from "../../packages/flasher/test/support/board-models.ts";
import { emulateTarget } from "../../packages/flasher/test/support/renode-target.ts";
import { Bridge } from "./bridge.ts";
import { test as base, expect } from "./fixtures.ts";
import { patiently, press, type Studio } from "./studio.ts";
import { SerialPortModel, WebSerial } from "./web-serial.ts";
import { WebUsb } from "./web-usb.ts";

export interface DeskBoard {
  probe: BoardModel;
  port: SerialPortModel;
}

export class Bench {
  readonly usb: WebUsb;
  readonly serial: WebSerial;
  /** What is stopped when the test ends. */
  readonly running: { stop(): Promise<unknown> }[] = [];

  constructor(usb: WebUsb, serial: WebSerial) {
    this.usb = usb;
    this.serial = serial;
  }

  /** Its chip only pretends to boot. It is what the user picks from now on. */
  plugIn(...model: Parameters<typeof boardModel>): DeskBoard {
    const probe = boardModel(...model);
    const info = { usbVendorId: probe.vendorId, usbProductId: probe.productId };
    this.usb.probes.push(probe);
    return this.pick({ probe, port: this.serial.add(new SerialPortModel(info)) });
  }

  /** Whatever is flashed boots in Renode, which is where its announcement and its port come from. */
  plugInEmulated(...model: Parameters<typeof boardModel>): DeskBoard {
    const { probe, port } = this.plugIn(...model);
    const platform = platforms.find(({ name }) => name === model[0]);
    this.running.push(emulateTarget(probe, platform, ({ uart }) => wire(port, uart)));
    return { probe, port };
  }

  pick(board: DeskBoard): DeskBoard {
    this.usb.choice = board.probe;
    this.serial.choice = board.port;
    return board;
  }
}

export function wire(port: SerialPortModel, uart: Duplex): void {
  port.farEnd = uart;
  uart.on("data", (bytes) => port.emit(bytes));
}

/** Runs in the page. Playwright's own scripts count as gestures, so only a real click does here. */
function installActivation() {
  const lifetimeMillis = 5000;
  let clickedAt = -Infinity;
  const noteClick = ({ isTrusted }: Event) => {
    if (isTrusted) clickedAt = performance.now();
  };
  addEventListener("click", noteClick, true);
  window.spendActivation = () => {
    const isActive = performance.now() - clickedAt < lifetimeMillis;
    clickedAt = -Infinity;
    if (!isActive) throw new DOMException("Must be handling a user gesture.", "SecurityError");
  };
}

/** Gives the page a bench from its next load, for as long as `use` takes. */
export async function withBench(page: Page, use: (bench: Bench) => Promise<void>): Promise<void> {
  await page.addInitScript(installActivation);
  const bridge = await Bridge.install(page);
  const bench = new Bench(
    await WebUsb.install(page, bridge),
    await WebSerial.install(page, bridge),
  );
  bench.running.push(bridge);
  await use(bench).finally(() => Promise.all(bench.running.map((each) => each.stop())));
  expect(bench.serial.violations).toEqual([]);
  expect(bench.usb.probes.flatMap(({ violations }) => violations)).toEqual([]);
}

export const test = base.extend<{ bench: Bench }>({
  bench: ({ page }, use) => withBench(page, use),
});

/** A simulation that runs would take the processor from the transfers. */
export async function openQuietly(studio: Studio): Promise<void> {
  await studio.open();
  await studio.button("Pause").click();
}

export const flashed = "has announced this image";

export const dialogOf = (page: Page) => page.getByRole("dialog");
export const jobOf = (page: Page, node: string) =>
  dialogOf(page).getByRole("region", { name: node, exact: true });

/** Waits for the job to stop, however it does, so that a wrong ending fails at once. */
export async function expectOutcome(job: Locator, text: string | RegExp): Promise<void> {
  await expect(job.getByRole("progressbar")).toBeHidden(patiently);
  await expect(job).toContainText(text);
}

/** Leaves the dialog open. */
export async function flash(studio: Studio, node: string): Promise<void> {
  await press(studio.node(node), `Flash ${node}`);
  await expectOutcome(jobOf(studio.page, node), flashed);
}

export async function download(job: Locator, format: string): Promise<Buffer> {
  const started = job.page().waitForEvent("download");
  await job.getByRole("link", { name: `Download ${format}` }).click();
  const file = await started;
  const node = await job.getAttribute("aria-label");
  expect(file.suggestedFilename()).toBe(`${node}.${format.toLowerCase()}`);
  return readFile(await file.path());
}
