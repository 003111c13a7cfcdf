import { SerialLine } from "@ambience/wasm-node";
import type { Host, HostListener } from "../host.ts";
import type { EmulatedBoard } from "./emulated-board.ts";

/** The UART is slower than its senders. Past this backlog a frame is lost, and is sent again. */
const backlogLimitBytes = 256 << 10;

/** Splits a board's one UART into its owner's channel and its serial link, if it has one. */
export function hostBoard(
  board: EmulatedBoard,
  network: string | undefined,
  listener: HostListener,
): Host {
  const line = new SerialLine((channel, payload) => {
    if (channel === "owner") listener.onOwner(payload);
    else if (network !== undefined) listener.onSerial(network, payload);
  });
  board.uart.on("data", (bytes) => line.receive(bytes));
  let isStopped = false;
  void board.ended.then(() => isStopped || listener.onLost("its emulator ended"));

  const write = (...packet: Parameters<typeof SerialLine.encode>) => {
    if (board.uart.writableLength < backlogLimitBytes) {
      board.uart.write(SerialLine.encode(...packet));
    }
  };
  return {
    receiveOwner: (message) => write("owner", message),
    receiveSerial: (_network, _neighbour, frame) => write("link", frame),
    restart: () => board.reset(),
    stop() {
      isStopped = true;
      return board.stop();
    },
  };
}
