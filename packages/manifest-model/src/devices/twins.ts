// The values by which a simulated device is driven and observed.

import { checkLidl, parseType, type Type } from "@ambience/lidl-lang";
import type { DeviceKind } from "../hardware/types.ts";

const lidl = `
enum level { floating, low, high }
struct wave { period_micros: u32; high_micros: u32; }
struct peripheral { address: u8; first: u8; registers: vector<u8>; }
`;

const spellings: Record<DeviceKind, { input?: string; output?: string }> = {
  led: { output: "bool" },
  button: { input: "bool" },
  motion: { input: "bool" },
  thermometer: { input: "f32" },
  display: { output: "array<string, 5>" },
  storage: {},
  gpio: { input: "level", output: "level" },
  adc: { input: "f32" },
  pwm: { output: "wave" },
  i2c: { input: "vector<peripheral>", output: "vector<peripheral>" },
  camera: { input: "string", output: "u32" },
  panel: {},
};

const { schema } = checkLidl(new Map([["twins.lidl", lidl]]));

/** Of what the world does to such a device, or of what the device does to the world. */
export function twinType(kind: DeviceKind, side: "input" | "output"): Type | undefined {
  const spelling = spellings[kind][side];
  const parsed = spelling === undefined ? undefined : parseType(schema, spelling);
  return parsed && "type" in parsed ? parsed.type : undefined;
}
