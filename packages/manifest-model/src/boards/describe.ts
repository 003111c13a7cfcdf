// Makes a platform of a board's description. docs/add-a-board.md explains each field.

import { chips, pinNumber } from "../devices/chips.ts";
import { parts } from "../hardware/parts.ts";
import { isSpareUsart, usartOn } from "../hardware/stm32f7.ts";
import type {
  BoardPort,
  NetworkKind,
  Part,
  Pinout,
  Platform,
  Stm32Port,
} from "../hardware/types.ts";

interface NamedUart {
  tx: string;
  rx: string;
}

/** Pins are named as in the chip's manual, such as `P0.02` or `PA3`. */
export interface BoardDescription extends Omit<Pinout, "chip" | "unusable"> {
  name: string;
  title: string;
  part: Part;
  console: NamedUart;
  xbee: NamedUart;
  /** An STM32's only. */
  clock?: Stm32Port["clock"];
  probe?: Omit<NonNullable<BoardPort["probe"]>, "part">;
}

const rmiiPinCount = 9;
const onEveryChip = { thermometer: { kind: "thermometer" }, storage: { kind: "storage" } } as const;

/** Throws for a mistake that would otherwise show only on the board. */
export function describeBoard(board: BoardDescription): Platform {
  const { name, title, part, console, xbee, clock, probe, devices, ...pins } = board;
  const { chip, memory, power, hasRadio, unusable } = parts[part];
  for (const pin of pinsIn(board)) numberOf(board, pin);
  if (pins.ethernet && (chip !== "stm32f7" || pins.ethernet.length !== rmiiPinCount)) {
    throw mistake(board, `'ethernet' must be the ${rmiiPinCount} RMII pins of an STM32`);
  }
  const links: NetworkKind[] = hasRadio ? ["serial", "radio", "xbee"] : ["serial", "xbee"];
  return {
    name,
    title,
    links: pins.ethernet ? ["udp", ...links] : links,
    memory,
    power,
    pinout: { chip, ...pins, unusable, devices: { ...devices, ...onEveryChip } },
    port: portOf(board),
  };
}

function portOf(board: BoardDescription): BoardPort {
  const { part, clock, probe } = board;
  const uart = ({ tx, rx }: NamedUart) => ({ tx: numberOf(board, tx), rx: numberOf(board, rx) });
  const port = {
    cpu: "cortex-m4",
    console: uart(board.console),
    xbee: uart(board.xbee),
    ...(probe && { probe: { ...probe, part } }),
  } as const;
  const { chip } = parts[part];
  if (chip !== "stm32f7") return { ...port, chip };

  if (!clock || !Number.isInteger(clock.megahertz)) {
    throw mistake(board, "an STM32 needs a 'clock' of whole megahertz");
  }
  if (!usartOn(port.console)) throw mistake(board, "'console' is not the TX and RX of a USART");
  if (!isSpareUsart(port.xbee, port.console)) {
    throw mistake(board, "'xbee' is not the TX and RX of a spare USART");
  }
  return { ...port, chip, clock };
}

function pinsIn(board: BoardDescription): string[] {
  const { labels, unlabelled, alwaysDriven = [], ethernet = [], matrix } = board;
  const ofMatrix = matrix ? [...matrix.rows, ...matrix.columns] : [];
  return [...Object.values(labels), ...unlabelled, ...alwaysDriven, ...ethernet, ...ofMatrix];
}

/** Pins are compared by name elsewhere, so each has one spelling. */
function numberOf(board: BoardDescription, pin: string): number {
  const number = pinNumber(pin);
  if (number !== undefined && chips[parts[board.part].chip].nameOf(number) === pin) return number;
  throw mistake(board, `'${pin}' is not how the ${board.part}'s manual names a pin`);
}

function mistake({ name }: BoardDescription, problem: string): Error {
  return new Error(`In the description of ${name}, ${problem}.`);
}
