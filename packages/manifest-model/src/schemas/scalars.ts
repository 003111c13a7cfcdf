// The spellings of quantities.ts and names.ts. Only the checker bounds what is written as text.

import { maxNameLength, namePattern } from "../names.ts";
import { mapOf, type ProjectPart, type Shape } from "./shape.ts";

/** The checker reads every scalar as text, so a node may be called `true` and a pin `13`. */
export const text: Shape = { type: ["string", "number", "boolean"], minLength: 1 };

export const nameOf = (fromProject: ProjectPart): Shape => ({ ...text, fromProject });

/** A lidl value, whose type the project gives. */
export const valueFor = (fromProject: ProjectPart): Shape => ({ fromProject });

/** A map whose keys are the names of new things. */
export function named(description: string, value: Shape, fromProject?: ProjectPart): Shape {
  const propertyNames: Shape = { pattern: namePattern.source, maxLength: maxNameLength };
  return { ...mapOf(description, value, fromProject), propertyNames };
}

/** A schema's patterns have no flags. */
export const inAnyCase = (words: string) =>
  words.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);

const spelled = (...spellings: string[]) => `^\\s*(${spellings.join("|")})\\s*$`;
const withUnit = (units: string) => `(\\d+(\\.\\d+)?|\\.\\d+)\\s*(${inAnyCase(units)})`;
const numeral = "[-+]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?|0x[\\da-fA-F]+|0o[0-7]+";

export const truth: Shape = {
  type: ["boolean", "string"],
  pattern: spelled(inAnyCase("true|false")),
  examples: [true, false],
};

export function wholeNumber(minimum: number, maximum: number): Shape {
  return { type: ["integer", "string"], minimum, maximum, pattern: spelled(numeral) };
}

export function anyNumber(minimum: number, maximum: number): Shape {
  return { ...wholeNumber(minimum, maximum), type: ["number", "string"] };
}

export const format: Shape = { ...wholeNumber(1, 1), examples: [1] };

export const seed = wholeNumber(0, 2 ** 32 - 1);

/** Only zero needs no unit. */
export const duration = (...examples: string[]): Shape => ({
  ...wholeNumber(0, 0),
  pattern: spelled("0", withUnit("us|µs|μs|ms|s|m|min|h|d")),
  examples,
});

export const size = (least: number, most: number, ...examples: string[]): Shape => ({
  ...wholeNumber(least, most),
  pattern: spelled(numeral, withUnit("B|KiB|MiB|GiB")),
  examples,
});

export const bitRate: Shape = {
  ...anyNumber(1, 1e12),
  pattern: spelled(withUnit("bps|kbps|Mbps|Gbps|")),
  examples: ["250kbps", "1Mbps"],
};

export const probability: Shape = {
  ...anyNumber(0, 1),
  pattern: spelled(numeral, withUnit("%")),
  examples: ["1%", "10%"],
};

export const energy: Shape = {
  type: "string",
  pattern: spelled(withUnit("uJ|µJ|μJ|mJ|J")),
  examples: ["5mJ"],
};
