// Why text that looks right to its author is not what a reader expects.

import type { List, Scalar } from "./tree.ts";

const slips: [RegExp, string][] = [
  [/(?! )[\p{C}\p{Z}]/u, "retype it: it has an invisible character"],
  [/^[“”„‘’«]/, "curly quotes are not quotes to YAML: type straight ones, or none"],
  [/[\u2010-\u2015\u2212]/, "it has a typographic dash: type a plain '-'"],
  [/\S#\s| \/\//, "a comment starts with a space and then '#'"],
  [
    /^[-+]?\d+([,'_ ]\d+)+|^\d{1,3}(\.\d{3})+\s*(b|bps)?$/i,
    "write decimals with a point, and thousands with no separator",
  ],
  [
    /^[\d.]+\s*[kmg]b$/i,
    "KB can mean 1000 or 1024 bytes: write KiB, MiB or GiB, or a number of bytes",
  ],
  [/^[\d.]+\s*[kKMG]?Bps$/, "a capital B means bytes: write bits a second, as in 'kbps'"],
];

export function slipHint(text: string): string | undefined {
  return slips.find(([pattern]) => pattern.test(text))?.[1];
}

/** Slips that YAML reads as an odd key, where one would expect a syntax error. */
export function keyHint(key: string): string | undefined {
  if (/(?! )[\p{C}\p{Z}]/u.test(key)) return "retype the line: it has an invisible character";
  if (key.includes(":")) return "put a space after the colon";
  if (/^\d+ ?[\w%]*$|>$/.test(key)) {
    return "inside { }, a comma ends a value: write decimals with a point, and quote text with commas";
  }
  return slipHint(key);
}

/** What unquoted text holds that its author is unlikely to have meant as part of it. */
export function strayCharacters(text: string): string | undefined {
  if (/^[“„‘«].*[”“’»]$/s.test(text)) return "curly quotes";
  return /^[\p{Z}\u200b\ufeff]|[\p{Z}\u200b\ufeff]$|\p{Z}#/u.test(text)
    ? "an unusual space"
    : undefined;
}

/** Two items that were probably meant as one number, as in `[1,000]` or `[0,5, 1,5]`. */
export function splitNumber({ items }: List): [Scalar, Scalar] | undefined {
  const pairs = items.flatMap((right, index): [Scalar, Scalar][] => {
    const left = items[index - 1];
    return left?.kind === "scalar" && right.kind === "scalar" ? [[left, right]] : [];
  });
  const touch = ([left, right]: [Scalar, Scalar]) => right.start === left.end + 1;
  // Where no comma has a space after it, that is only a style.
  const digits = pairs.every(touch) ? /^-?[1-9]\d{0,2},0\d\d$/ : /^-?\d+,\d+$/;
  return pairs.find((pair) => touch(pair) && digits.test(`${pair[0].text},${pair[1].text}`));
}
