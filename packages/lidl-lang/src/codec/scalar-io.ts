import type { ScalarName } from "../types.ts";

export type ScalarValue = boolean | number | bigint;

interface ScalarIo {
  read(view: DataView, at: number): number | bigint;
  write(view: DataView, at: number, value: ScalarValue): void;
}

function small(type: `${"Int" | "Uint"}${8 | 16 | 32}` | `Float${32 | 64}`): ScalarIo {
  const [get, set] = [`get${type}`, `set${type}`] as const;
  return {
    read: (view, at) => view[get](at, true),
    write: (view, at, value) => view[set](at, Number(value), true),
  };
}

function big(type: "BigInt64" | "BigUint64"): ScalarIo {
  const [get, set] = [`get${type}`, `set${type}`] as const;
  return {
    read: (view, at) => view[get](at, true),
    write: (view, at, value) => view[set](at, BigInt(value), true),
  };
}

/** Little-endian, and unchecked. */
export const scalarIo: Record<ScalarName, ScalarIo> = {
  bool: small("Uint8"),
  i8: small("Int8"),
  i16: small("Int16"),
  i32: small("Int32"),
  i64: big("BigInt64"),
  u8: small("Uint8"),
  u16: small("Uint16"),
  u32: small("Uint32"),
  u64: big("BigUint64"),
  f32: small("Float32"),
  f64: small("Float64"),
};

/** The shortest decimal that gives the same `f32`, so that 0.1 stays 0.1. */
export function shortestF32(value: number): number {
  const exact = Math.fround(value);
  if (exact === 0 || !Number.isFinite(exact)) return exact;
  for (let digits = 1; digits <= 9; digits++) {
    const candidate = Number(exact.toPrecision(digits));
    if (Math.fround(candidate) === exact) return candidate;
  }
  return exact;
}
