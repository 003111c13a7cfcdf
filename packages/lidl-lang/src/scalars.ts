import type { IntegerName, ScalarName } from "./types.ts";

/** In bytes. A scalar's alignment is its size. */
export const scalarSizes: Record<ScalarName, number> = {
  bool: 1,
  i8: 1,
  i16: 2,
  i32: 4,
  i64: 8,
  u8: 1,
  u16: 2,
  u32: 4,
  u64: 8,
  f32: 4,
  f64: 8,
};

export function isScalarName(name: string): name is ScalarName {
  return Object.hasOwn(scalarSizes, name);
}

export function isIntegerName(name: ScalarName): name is IntegerName {
  return name.startsWith("i") || name.startsWith("u");
}

export function integerRange(name: IntegerName): { min: bigint; max: bigint } {
  const count = 1n << BigInt(8 * scalarSizes[name]);
  const min = name.startsWith("i") ? -count / 2n : 0n;
  return { min, max: min + count - 1n };
}
