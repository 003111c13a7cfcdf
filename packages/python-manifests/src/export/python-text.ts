// Writes Python. Every text goes through `literal`, so none of the user's can become code.

import type { Data } from "../settings.ts";

/** Source that is already Python, such as a variable's name. */
export class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export class Call {
  readonly callee: string;
  readonly positional: Python[];
  readonly named: [string, Python][];

  constructor(callee: string, named: Record<string, Python | undefined>, ...positional: Python[]) {
    this.callee = callee;
    this.positional = positional;
    this.named = Object.entries(named).flatMap(([name, value]): [string, Python][] =>
      value === undefined ? [] : [[name, value]],
    );
  }
}

/** A file's text, written a line at a time. */
export class Lines {
  readonly lines: string[];

  constructor(text: string) {
    this.lines = text.split(/(?<=\n)/);
  }
}

export type Python = Data | Code | Call | Lines | Python[] | Map<string, Python>;

const lineWidth = 100;

/** JSON's escapes are Python's too. What cannot be seen is spelled out as well. */
function literal(text: string): string {
  const spell = (hidden: string) => `\\U${hidden.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  return JSON.stringify(text).replace(/(?! )[\p{C}\p{Z}]/gu, spell);
}

/** The brackets, and each item with what goes before it. */
function partsOf(
  value: Call | Python[] | Map<string, Python>,
): [string, [string, Python][], string] {
  const bare = (items: Python[]) => items.map((item): [string, Python] => ["", item]);
  if (Array.isArray(value)) return ["[", bare(value), "]"];
  if (value instanceof Map) {
    return ["{", [...value].map(([key, item]) => [`${literal(key)}: `, item]), "}"];
  }
  const named = value.named.map(([name, item]): [string, Python] => [`${name}=`, item]);
  return [`${value.callee}(`, [...bare(value.positional), ...named], ")"];
}

/** `lead` is what stands before it on its line. It takes one line if it fits. */
export function pythonText(value: Python, lead = "", indent = ""): string {
  if (value === null) return `${lead}None`;
  if (typeof value === "boolean") return lead + (value ? "True" : "False");
  if (typeof value === "string") return lead + literal(value);
  if (typeof value !== "object") return `${lead}${value}`;
  if (value instanceof Code) return lead + value.text;
  const inner = `${indent}    `;
  if (value instanceof Lines) {
    return `${lead}(\n${value.lines.map((line) => `${inner}${literal(line)}\n`).join("")}${indent})`;
  }
  const [open, items, close] = partsOf(value);
  const written = items.map(([before, item]) => pythonText(item, before, inner));
  const line = `${lead}${open}${written.join(", ")}${close}`;
  if (!line.includes("\n") && indent.length + line.length < lineWidth) return line;
  return `${lead}${open}\n${written.map((item) => `${inner}${item},\n`).join("")}${indent}${close}`;
}
