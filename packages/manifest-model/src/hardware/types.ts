export type NetworkKind = "udp" | "websocket" | "serial" | "radio" | "xbee";

export interface StorageLayout {
  start: number;
  size: number;
  eraseSize: number;
}

export interface Platform {
  /** As written in a manifest, such as `microbit-v2`. */
  name: string;
  /** For people, such as "micro:bit v2". */
  title: string;
  links: NetworkKind[];
  /** What its real image is. */
  port: Port;
  /** Boards only. */
  memory?: MemoryMap;
  /** Boards only. */
  pinout?: Pinout;
  /** What a platform with no pins has. */
  devices?: Pinout["devices"];
  power: Power;
}

/** The figures behind an estimate of energy. Currents are in milliamperes. */
export interface Power {
  volts: number;
  /** Millions of instructions a second. */
  mips: number;
  /** With nothing to do, and no link that listens. */
  idle: number;
  /** What computing adds. */
  computing: number;
  /** What each link of a kind adds. It listens between sendings, unless it can sleep and does. */
  links: Partial<Record<NetworkKind, { listening: number; sending: number; canSleep?: true }>>;
  /** Absent for what runs from the mains. */
  batteryMilliampHours?: number;
}

/** Sizes are in bytes. */
export interface MemoryMap {
  flashStart: number;
  flashSize: number;
  ramStart: number;
  ramSize: number;
  /** The end of flash, which an image may not reach. `start` is a multiple of `size`. */
  storage: StorageLayout;
}

export type DeviceKind =
  | "led"
  | "button"
  | "thermometer"
  | "motion"
  | "display"
  | "storage"
  | "gpio"
  | "adc"
  | "pwm"
  | "i2c"
  | "camera"
  | "panel";

/** Pins are named as in the chip's manual, such as `P0.02` or `PA3`. */
export interface Pinout {
  chip: "nrf52" | "stm32f7";
  /** By the name that is printed on the board. */
  labels: Record<string, string>;
  /** The other pins that a device may use. */
  unlabelled: string[];
  /** What has each of these pins, for good. */
  unusable: Record<string, string>;
  /** Those that its Ethernet PHY drives, even while the node is on no `udp` network. */
  alwaysDriven?: string[];
  /** Taken while the node is on a `udp` network. */
  ethernet?: string[];
  /** A row is lit when it is high and a column when it is low. From the top, and from the left. */
  matrix?: { rows: string[]; columns: string[] };
  /**
   * What the board has without being told, as a manifest would list it. An LED with no pin is the
   * middle of the matrix.
   */
  devices: Record<string, { kind: DeviceKind } & Record<string, string>>;
}

export type Port = { cpu: "wasm32" } | { cpu: "x86-64"; system: "linux" | "vm" } | BoardPort;

export type BoardPort = (AnyBoardPort & { chip: "nrf52" }) | Stm32Port;

export interface Stm32Port extends AnyBoardPort {
  chip: "stm32f7";
  /** The external clock, in whole megahertz: a crystal, or else a signal from another chip. */
  clock: { megahertz: number; isCrystal: boolean };
}

export type Part = "nRF52833" | "nRF52840" | "STM32F746";

/** A pin is 32 * port + number. */
export interface UartPins {
  tx: number;
  rx: number;
}

interface AnyBoardPort {
  cpu: "cortex-m4";
  /** The UART that the board's probe bridges to USB. */
  console: UartPins;
  /** The UART for an XBee, unless the manifest names other pins. */
  xbee?: UartPins;
  /** How the studio writes it; absent where a downloaded file is the only way. */
  probe?: {
    protocol: "daplink" | "stlink";
    /** The chip that the flasher must find. */
    part: Part;
    boardIdPrefixes: string[];
  };
}
