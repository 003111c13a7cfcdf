// Numbers and units as people type them. Whatever could be read in two ways is refused.

export interface Quantity {
  /** Completes "expected ...". */
  expected: string;
  parse(text: string): number | undefined;
}

export const KiB = 1024;
export const MiB = 1024 * KiB;
const GiB = 1024 * MiB;

/** A number as YAML 1.2 spells it, but for infinities and NaN. */
export function parseNumber(text: string): number | undefined {
  const spelling = /^([-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?|0x[\da-fA-F]+|0o[0-7]+)$/;
  return spelling.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/** `1.000` is one to some and a thousand to others. */
export const hasThousandsPoint = (text: string) => /^[-+]?[1-9]\d{0,2}\.000$/.test(text);

function parseCount(text: string): number | undefined {
  return hasThousandsPoint(text) ? undefined : parseNumber(text);
}

function withUnit(text: string, units: Record<string, number>): number | undefined {
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?|\.\d+)\s*([^\d\s.]*)$/.exec(text.trim()) ?? [];
  const scale = new Map(Object.entries(units)).get(unit.toLowerCase());
  return digits === undefined || scale === undefined ? undefined : Number(digits) * scale;
}

/** Bytes and bits come whole, so the point of `115.200bps` is no decimal point. */
const splitsUnit = (text: string) => /\.\d+\s*(b|bps)?$/i.test(text.trim());

function within(value: number | undefined, least: number, most: number): number | undefined {
  return value !== undefined && value >= least && value <= most ? value : undefined;
}

function rounded(value: number | undefined, least: number, most: number): number | undefined {
  return within(value, least, most) === undefined ? undefined : Math.round(Number(value));
}

const second = 1e6;
const timeUnits = {
  us: 1,
  µs: 1,
  μs: 1,
  ms: 1000,
  s: second,
  m: 60 * second,
  min: 60 * second,
  h: 3600 * second,
  d: 86_400 * second,
};

/** In microseconds. Only zero may go without a unit. */
export function parseDuration(text: string): number | undefined {
  if (text.trim() === "0") return 0;
  return rounded(withUnit(text, timeUnits), 0, Number.MAX_SAFE_INTEGER);
}

/** Exact, and in the largest unit up to seconds that leaves a whole part. */
export function formatDuration(micros: number): string {
  if (micros >= second) return `${micros / second}s`;
  return micros >= 1000 ? `${micros / 1000}ms` : `${micros}us`;
}

export const duration: Quantity = {
  expected: "a duration with its unit (us, ms, s, min, h or d), such as 20ms",
  parse: parseDuration,
};

export const positiveDuration: Quantity = {
  expected: "a duration above zero with its unit (us, ms, s, min, h or d), such as 2s",
  parse: (text) => parseDuration(text) || undefined,
};

export function durationBetween(least: string, most: string, example: string): Quantity {
  return {
    expected: `a duration from ${least} to ${most}, such as ${example}`,
    parse: (text) =>
      within(parseDuration(text), Number(parseDuration(least)), Number(parseDuration(most))),
  };
}

export const shortDuration = durationBetween("1ms", "1h", "2s");

export function formatSize(bytes: number): string {
  const [unit, scale] = Object.entries({ GiB, MiB, KiB }).find(([, n]) => bytes % n === 0) ?? [];
  return scale ? `${bytes / scale}${unit}` : `${bytes}B`;
}

/** `KB` is left out: to some it means 1000 bytes and to others 1024. */
export function size(least: number, most: number): Quantity {
  const units = { b: 1, kib: KiB, mib: MiB, gib: GiB };
  return {
    expected: `a size from ${formatSize(least)} to ${formatSize(most)}, in B, KiB or MiB`,
    parse: (text) =>
      wholeNumber(least, most).parse(text) ??
      (splitsUnit(text) ? undefined : rounded(withUnit(text, units), least, most)),
  };
}

export const bitRate: Quantity = {
  expected: "a rate in bits a second (bps, kbps, Mbps or Gbps), such as 250kbps",
  parse(text) {
    const countsBytes = /Bps\s*$/.test(text);
    const units = { "": 1, bps: 1, kbps: 1e3, mbps: 1e6, gbps: 1e9 };
    return countsBytes || splitsUnit(text) ? undefined : rounded(withUnit(text, units), 1, 1e12);
  },
};

export function formatBitRate(bitsPerSecond: number): string {
  if (bitsPerSecond >= 1e6) return `${bitsPerSecond / 1e6}Mbps`;
  return bitsPerSecond >= 1e3 ? `${bitsPerSecond / 1e3}kbps` : `${bitsPerSecond}bps`;
}

/** A percentage, where that reads back as the same number. */
export function formatProbability(share: number): string {
  const percent = `${Number((share * 100).toFixed(4))}%`;
  return probability.parse(percent) === share ? percent : String(share);
}

export const energy: Quantity = {
  expected: "an energy with its unit (uJ, mJ or J), such as 5mJ",
  parse(text) {
    // Units are read in any case, but that would take a megajoule for a millijoule.
    if (/MJ\s*$/.test(text)) return undefined;
    return within(withUnit(text, { uj: 1e-6, µj: 1e-6, μj: 1e-6, mj: 1e-3, j: 1 }), 0, 1e12);
  },
};

/** To four digits. */
export function formatEnergy(joules: number): string {
  const [scale, unit] = joules >= 1 ? [1, "J"] : joules >= 1e-3 ? [1e3, "mJ"] : [1e6, "uJ"];
  return `${Number((joules * scale).toPrecision(4))}${unit}`;
}

export const probability: Quantity = {
  expected: "a number from 0 to 1, or a percentage such as 10%",
  parse(text) {
    const percent = withUnit(text, { "%": 1 });
    return within(percent === undefined ? parseNumber(text) : percent / 100, 0, 1);
  },
};

export function anyNumber(least: number, most: number): Quantity {
  return {
    expected: `a number from ${least} to ${most}`,
    parse: (text) => within(parseCount(text), least, most),
  };
}

export function wholeNumber(least: number, most: number): Quantity {
  return {
    expected: `a whole number from ${least} to ${most}`,
    parse(text) {
      const value = within(parseCount(text), least, most);
      return Number.isInteger(value) ? value : undefined;
    },
  };
}

export const seeds = wholeNumber(0, 2 ** 32 - 1);
