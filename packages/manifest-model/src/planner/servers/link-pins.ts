// The pins that a board's links take, before any device can.

import { BoardPins } from "../../devices/board-pins.ts";
import { isSpareUsart } from "../../hardware/stm32f7.ts";
import type { Pinout } from "../../hardware/types.ts";
import type { PlannedNode } from "../../plan/types.ts";
import type { WrittenNode } from "../../project/manifest.ts";
import type { Reader } from "../../yaml/reader.ts";
import type { Topology } from "../topology.ts";

const noPins: Pinout = { chip: "nrf52", labels: {}, unlabelled: [], unusable: {}, devices: {} };

/** Also fills in the `pins` of a link that names its own. */
export function takeLinkPins(
  reader: Reader,
  written: WrittenNode,
  node: PlannedNode,
  networks: Topology["networks"],
): BoardPins {
  const { pinout, port } = node.platform;
  const uarts = port.cpu === "cortex-m4" ? port : undefined;
  const board = pinout && new BoardPins(reader, node, pinout);
  board?.holdUart(uarts?.console, "the console");
  const links = node.links.map((link) => ({
    link,
    kind: networks.get(link.network)?.kind,
    pins: written.links.find(({ network }) => network.text === link.network)?.pins,
  }));
  // Fixed pins go first, so that a clash is found in whatever order the links are written.
  for (const { kind, pins } of links) {
    if (kind === "udp") board?.hold(pinout?.ethernet ?? [], "Ethernet");
    if (kind === "xbee" && !pins) board?.holdUart(uarts?.xbee, "the XBee");
  }
  for (const { link, kind, pins } of links) {
    if (!pins) continue;
    if (board && kind === "xbee") {
      const [tx, rx] = [board.take(pins.tx, "the XBee"), board.take(pins.rx, "the XBee")];
      if (!tx || !rx) continue;
      link.pins = { tx: tx.number, rx: rx.number };
      if (uarts?.chip === "stm32f7" && !isSpareUsart(link.pins, uarts.console)) {
        const message = `pins ${tx.name} and ${rx.name} are not the TX and RX of a spare USART`;
        reader.error(pins.tx, "wrong-pin", message, "remove 'tx' and 'rx' to use the usual pair");
      }
    } else {
      const message = "only a board's xbee link can choose its pins";
      reader.error(pins.tx, "fixed-pins", message, "remove 'tx' and 'rx'");
    }
  }
  return board ?? new BoardPins(reader, node, noPins);
}
