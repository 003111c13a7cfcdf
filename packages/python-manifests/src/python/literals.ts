import { partsOfString, type Syntax } from "./syntax.ts";
import { int, str, unknown, type Value } from "./values.ts";

export function numberOf({ text, at }: Syntax): Value {
  const digits = text.replaceAll("_", "");
  if (digits.length > 80) return unknown("this number is too long", at);
  if (/^(0[box]\w+|0+|[1-9]\d*)$/i.test(digits)) return int(BigInt(digits), at);
  if (/^\d+$/.test(digits)) return unknown("Python has no whole numbers with a leading zero", at);
  if (/j$/i.test(digits)) return unknown("complex numbers are not evaluated", at);
  return { kind: "float", value: Number(digits), at };
}

const escapes =
  /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|.)/gs;
const letters: Record<string, string> = {
  ...{ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" },
  ...{ "\n": "", "\\": "\\", "'": "'", '"': '"' },
};

/** Nothing if an escape is faulty, or names a character. */
function unescaped(text: string): string | undefined {
  let isValid = true;
  const plain = text.replace(escapes, (whole, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    if ("xuUN".includes(code)) isValid = false;
    return letters[code] ?? whole;
  });
  return isValid ? plain : undefined;
}

/** A string or an f-string. `fill` gives the text of each `{...}` in the latter. */
export function stringOf(node: Syntax, fill: (replacement: Syntax) => Value): Value {
  const { prefix, mark, start } = partsOfString(node);
  if (prefix.includes("b")) return unknown("bytes are not evaluated", node.at);
  const literal = (from: number, to: number): Value => {
    const written = node.text.slice(from, to);
    const single = prefix.includes("f") ? written.replace(/([{}])\1/g, "$1") : written;
    const text = prefix.includes("r") ? single : unescaped(single);
    if (text === undefined) return unknown("an escape in this string is not evaluated", node.at);
    return str(text, node.at);
  };
  const parts: Value[] = [];
  let next = start;
  for (const replacement of node.children.filter(({ type }) => type === "FormatReplacement")) {
    const from = replacement.offset - node.offset;
    parts.push(literal(next, from), fill(replacement));
    next = from + replacement.text.length;
  }
  parts.push(literal(next, -mark.length));
  return joined(parts, node);
}

export function joined(parts: Value[], { at }: Syntax): Value {
  const other = parts.find(({ kind }) => kind !== "str");
  return other ?? str(parts.map((part) => (part.kind === "str" ? part.value : "")).join(""), at);
}
