import { microbitV2 } from "./microbit-v2.ts";
import { nrf52840Dk } from "./nrf52840-dk.ts";
import { nrf52840Mdk } from "./nrf52840-mdk.ts";
import { stm32f746Disco } from "./stm32f746-disco.ts";
import { stm32f746Nucleo } from "./stm32f746-nucleo.ts";

/** In the order in which the studio offers them. */
export const boards = [microbitV2, nrf52840Dk, nrf52840Mdk, stm32f746Disco, stm32f746Nucleo];
