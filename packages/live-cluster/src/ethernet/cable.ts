// An emulated card's cable, on which each frame follows its length: a board's pty, or a VM's socket.

import type { Duplex } from "node:stream";
import { ethernetPinsOf, type Platform } from "@ambience/manifest-model";
import type { EmulatedBoard } from "../board/emulated-board.ts";
import type { Extra } from "../board/machine.ts";
import { byteStreamOf } from "../wires/byte-stream.ts";
import { openTerminal, terminalStream } from "../wires/serial-device.ts";

/** As a switch's queue is. A frame that waited long would only be a repeat. */
const backlogLimitBytes = 128 << 10;

export function ethernetPhy(platform: Platform): Extra {
  const pins = ethernetPinsOf(platform).join(" ");
  return {
    models: ["stm32f7/Lan8742.cs"],
    description: `
syscfg: Network.RmiiSwitch @ sysbus 0x40013800 { rcc: rcc }
phy: Network.Lan8742 @ ethernet 0 { mac: ethernet; syscfg: syscfg; pins: "${pins}" }`,
  };
}

/** The cable of a board that has `ethernetPhy`. It closes when the emulator ends. */
export async function cableOf(board: EmulatedBoard): Promise<Duplex> {
  const [pty] = /\/dev\/[\w/]+/.exec(await board.monitor("sysbus.ethernet.phy Cable")) ?? [];
  if (pty === undefined) throw new Error("The emulated board has no Ethernet cable.");
  const cable = terminalStream(openTerminal(pty));
  void board.ended.then(() => cable.destroy());
  return cable;
}

/** Returns the function that sends a frame to the card. */
export function openCable(
  line: Duplex,
  onFrame: (frame: Buffer) => void,
  lengthBytes = 2,
): (frame: Buffer) => void {
  const stream = byteStreamOf(line, backlogLimitBytes);
  let unread = Buffer.alloc(0);
  stream.onBytes((bytes) => {
    unread = Buffer.concat([unread, bytes]);
    while (unread.length >= lengthBytes) {
      const end = lengthBytes + unread.readUIntBE(0, lengthBytes);
      if (unread.length < end) return;
      const frame = unread.subarray(lengthBytes, end);
      unread = unread.subarray(end);
      onFrame(frame);
    }
  });
  return (frame) => {
    const length = Buffer.alloc(lengthBytes);
    length.writeUIntBE(frame.length, 0, lengthBytes);
    stream.write(Buffer.concat([length, frame]));
  };
}
