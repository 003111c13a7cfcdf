import type { Duplex } from "node:stream";
import { BoardConsole } from "@ambience/wasm-node";
import type { Host, HostListener } from "../hosting/host.ts";
import { byteStreamOf } from "../wires/byte-stream.ts";
import { openSerialDevice } from "../wires/serial-device.ts";
import type { EmulatedBoard } from "./emulated-board.ts";

/** About 20 s of a UART's time. */
const backlogLimitBytes = 256 << 10;

type Board = Pick<EmulatedBoard, "uart" | "ended" | "reset" | "stop">;

/** A real board on a serial port. Whatever image it holds is the one that runs. */
export function pluggedInBoard(path: string): Board {
  const uart = openSerialDevice(path);
  const ended = new Promise<void>((resolve) => uart.once("close", resolve));
  return {
    uart,
    ended,
    reset: () => Promise.reject(new Error(`The board on ${path} can only be restarted by hand.`)),
    stop() {
      uart.destroy();
      return ended;
    },
  };
}

/** Adds what an emulated board has besides its console: the line to its XBee module. */
export function withXBee(host: Host, line: Duplex, network: string, listener: HostListener): Host {
  const module = byteStreamOf(line, backlogLimitBytes);
  module.onBytes((bytes) => listener.onBytes(network, bytes));
  return {
    ...host,
    receiveBytes: (from, bytes) =>
      from === network ? module.write(bytes) : host.receiveBytes(from, bytes),
  };
}

/** Splits a board's console into its owner's channel and its serial link, if it has one. */
export function hostBoard(board: Board, network: string | undefined, listener: HostListener): Host {
  const uart = byteStreamOf(board.uart, backlogLimitBytes);
  const channels = new BoardConsole({
    write: (bytes) => uart.write(bytes),
    onOwner: (message) => listener.onOwner(message),
    onLine: (bytes) => network !== undefined && listener.onBytes(network, bytes),
  });
  uart.onBytes((bytes) => channels.fromBoard(bytes));
  let isStopped = false;
  void board.ended.then(() => isStopped || listener.onLost("its emulator or its port has closed"));

  return {
    receiveOwner: (message) => channels.fromOwner(message),
    receiveBytes: (_network, bytes) => channels.fromNeighbour(bytes),
    restart: () => board.reset(),
    stop() {
      isStopped = true;
      return board.stop();
    },
  };
}
