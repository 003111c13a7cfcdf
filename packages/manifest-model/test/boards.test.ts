import { expect, test } from "vitest";
import { type BoardDescription, describeBoard } from "../src/boards/describe.ts";
import { list } from "../src/boards/shorthand.ts";

const stm32: BoardDescription = {
  name: "mine",
  title: "My board",
  part: "STM32F746",
  clock: { megahertz: 8, isCrystal: true },
  console: { tx: "PA9", rx: "PA10" },
  xbee: { tx: "PD5", rx: "PD6" },
  labels: {},
  unlabelled: [],
  devices: {},
};
const ethernet = list("PA1 PA2 PA7 PC1 PC4 PC5 PB11 PB12 PB13");

test("a board's links, memory and pin numbers follow from its description", () => {
  expect(describeBoard(stm32)).toMatchObject({
    links: ["serial", "xbee"],
    memory: { flashStart: 0x0800_0000, ramSize: 320 * 1024 },
    port: { chip: "stm32f7", console: { tx: 9, rx: 10 }, xbee: { tx: 101, rx: 102 } },
  });
  expect(describeBoard({ ...stm32, ethernet }).links).toEqual(["udp", "serial", "xbee"]);
});

test.each<[Partial<BoardDescription>, string]>([
  [{ labels: { D0: "PA09" } }, "'PA09' is not how the STM32F746's manual names a pin"],
  [{ part: "nRF52840" }, "'PA9' is not how the nRF52840's manual names a pin"],
  [{ console: { tx: "PA10", rx: "PA9" } }, "'console' is not the TX and RX of a USART"],
  [{ xbee: { tx: "PB6", rx: "PB7" } }, "'xbee' is not the TX and RX of a spare USART"],
  [{ clock: undefined }, "an STM32 needs a 'clock' of whole megahertz"],
  [{ clock: { megahertz: 12.288, isCrystal: true } }, "an STM32 needs a 'clock'"],
  [{ ethernet: ethernet.slice(1) }, "'ethernet' must be the 9 RMII pins of an STM32"],
])("a description with %j is refused", (change, problem) => {
  expect(() => describeBoard({ ...stm32, ...change })).toThrow(`of mine, ${problem}`);
});
