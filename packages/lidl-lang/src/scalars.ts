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

const signed = (bits: bigint) => ({ min: -(2n ** (bits - 1n)), max: 2n ** (bits - 1n) - 1n });
const unsigned = (bits: bigint) => ({ min: 0n, max: 2n ** bits - 1n });

export const integerRanges: Record<IntegerName, { min: bigint; max: bigint }> = {
  i8: signed(8n),
  i16: signed(16n),
  i32: signed(32n),
  i64: signed(64n),
  u8: unsigned(8n),
  u16: unsigned(16n),
  u32: unsigned(32n),
  u64: unsigned(64n),
};
