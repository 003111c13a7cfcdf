// A board for browser tests. Chromium cannot be given a USB device, so the page gets a
// `navigator.usb` that passes every operation to the probe model, which lives in the test.

import { EmulatedBoard } from "@ambience/live-cluster";
import type { Plan } from "@ambience/manifest-model";
import { type CallRequest, LiveOwner, SerialLine } from "@ambience/wasm-node";
import type { Page } from "@playwright/test";
import { ProbeModel, type ProbeOptions } from "../../packages/flasher/test/support/probe-model.ts";

export class PluggedProbe extends ProbeModel {
  /** What the user does when the browser lists the devices. */
  chooser: "pick" | "dismiss" = "pick";
  #pause?: { atCommand: number; begin(resume: () => void): void };

  /** Resolves once `count` more commands have come, with the function that lets the next one in. */
  pauseAfter(count: number): Promise<() => void> {
    return new Promise((begin) => {
      this.#pause = { atCommand: this.commandCount + count, begin };
    });
  }

  async waitIfPaused(): Promise<void> {
    if (this.#pause?.atCommand !== this.commandCount) return;
    const { begin } = this.#pause;
    this.#pause = undefined;
    await new Promise<void>(begin);
  }
}

/** Call it before the page loads. The answer's `flashed` is what the board received. */
export async function plugInProbe(page: Page, options?: ProbeOptions): Promise<PluggedProbe> {
  const probe = new PluggedProbe(options);
  await page.exposeFunction("usbOperation", async (name: string, args: unknown[]) => {
    await probe.waitIfPaused();
    try {
      const result = name === "requestDevice" ? choose(probe, args[0]) : await probe[name](...args);
      const data = result?.data && new Uint8Array(result.data.buffer);
      const { opened, configuration } = probe;
      return { result: { ...result, data }, state: { opened, configuration } };
    } catch (error) {
      return { error: { name: error.name, message: error.message } };
    }
  });
  await page.addInitScript(installUsb);
  return probe;
}

function choose(probe: PluggedProbe, { filters }: USBDeviceRequestOptions) {
  const listed = filters.some(
    ({ vendorId, productId }) => vendorId === probe.vendorId && productId === probe.productId,
  );
  if (!listed || !probe.pluggedIn || probe.chooser === "dismiss") {
    throw new DOMException("No device selected.", "NotFoundError");
  }
}

/** Runs in the page. */
function installUsb() {
  const device = { opened: false, configuration: null };
  const operate = async (name: string, ...args: unknown[]) => {
    const { result, state, error } = await window.usbOperation(name, args);
    if (error) throw new DOMException(error.message, error.name);
    Object.assign(device, state);
    return { ...result, data: result.data && new DataView(result.data.buffer) };
  };
  const transfers = ["transferIn", "transferOut", "controlTransferIn", "controlTransferOut"];
  for (const name of ["open", "close", "selectConfiguration", "claimInterface", ...transfers]) {
    device[name] = (...args: unknown[]) => operate(name, ...args);
  }
  const requestDevice = async (options: USBDeviceRequestOptions) => {
    if (!navigator.userActivation.isActive) {
      throw new DOMException("Must be handling a user gesture.", "SecurityError");
    }
    await operate("requestDevice", options);
    return device;
  };
  Object.defineProperty(navigator, "usb", { value: { requestDevice } });
}

/** Boots `flash` in Renode as `node` of the plan, and resolves once it answers on its serial line. */
export async function bootFlash(flash: Uint8Array, plan: Plan, node: string) {
  const planned = plan.nodes.find(({ name }) => name === node);
  if (planned === undefined) throw new Error(`The plan has no node ${node}.`);
  const board = await EmulatedBoard.start({ platform: planned.platform, image: flash });
  const owner = new LiveOwner({
    plan,
    send: (_, message) => board.uart.write(SerialLine.encode("owner", message)),
  });
  const line = new SerialLine((channel, message) => {
    if (channel === "owner") owner.receive(node, message);
  });
  board.uart.on("data", (bytes) => line.receive(bytes));
  const stop = () => {
    owner.close();
    return board.stop();
  };
  try {
    const { identity } = await owner.status(node);
    return { identity, call: (request: CallRequest) => owner.call(request), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
