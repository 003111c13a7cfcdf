// A manifest as data, with its comments, and with the place in the Python of each part.

import type { Diagnostic, Location } from "@ambience/lidl-lang";
import { defaultDeployment, formatYaml } from "@ambience/manifest-model";
import { type Entry, Reader } from "@ambience/manifest-model/yaml";
import { Document, isNode, visit } from "yaml";
import type { Data, DataMap } from "../settings.ts";

export const sections = [
  "security",
  "networks",
  "nodes",
  "groups",
  "instances",
  "imports",
  "exports",
];
const lineWidth = 100;

/** Users' text must not end a comment's line. */
const oneLine = (text: string) => text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ");
const commented = (lines: string[], indent: string) =>
  lines.map((line) => `${indent}# ${oneLine(line)}\n`).join("");

/** `key: value`, with the collections from `depth` down on one line. */
function spell(key: string, value: Data, depth: number): string[] {
  const document = new Document(new Map([[key, value]]), { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node, path) {
      node.flow = path.filter(isNode).length >= depth;
    },
    Scalar(_, node) {
      if (/[\p{C}\p{Zl}\p{Zp}]/u.test(`${node.value}`)) node.type = "QUOTE_DOUBLE";
    },
  });
  const options = { lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: true };
  return document.toString(options).trimEnd().split("\n");
}

/** On one line if that fits, and otherwise with as few levels opened as do. */
export function entryLines(key: string, value: Data, leastDepth = 1): string[] {
  const fits = (lines: string[]) => lines.every((line) => line.length + 2 <= lineWidth);
  let lines = spell(key, value, leastDepth);
  for (let depth = leastDepth + 1; depth <= 3 && !fits(lines); depth++) {
    lines = spell(key, value, depth);
  }
  return lines;
}

export class ManifestDraft {
  readonly #sections = new Map(sections.map((name): [string, DataMap] => [name, new Map()]));
  readonly #places = new Map<string, Location>();
  readonly #notes = new Map<string, string[]>();

  section(name: string): DataMap {
    return this.#sections.get(name) ?? new Map();
  }

  set(section: string, name: string, value: Data, at: Location): void {
    this.section(section).set(name, value);
    this.locate([section, name], at);
  }

  locate(path: string[], at: Location): void {
    this.#places.set(path.join("\n"), at);
  }

  placeOf(path: string[]): Location | undefined {
    return this.#places.get(path.join("\n"));
  }

  /** A comment above an entry, or with only a section's name, at its end. */
  note(path: string[], ...lines: string[]): void {
    const notes = this.#notes.get(path.join("\n")) ?? [];
    notes.push(...lines);
    this.#notes.set(path.join("\n"), notes);
  }

  text(): string {
    const blocks = [...this.#sections].flatMap(([section, entries]) => {
      const written = [...entries].map(([name, value]) => {
        const lines = entryLines(name, value, section === "instances" ? 2 : 1);
        const above = commented(this.#notes.get(`${section}\n${name}`) ?? [], "  ");
        return above + lines.map((line) => `  ${line}\n`).join("");
      });
      const body = written.join("") + commented(this.#notes.get(section) ?? [], "  ");
      return body === "" ? [] : `${section}:\n${body}`;
    });
    const text = ["format: 1\n", ...blocks].join("\n");
    // The check that follows reports whatever keeps it from being formatted.
    const formatted = formatYaml(defaultDeployment, text);
    return "text" in formatted ? formatted.text : text;
  }

  /** Gives a function from a problem in `text` to the Python that it stems from. */
  origins(text: string, otherwise: Location): (problem: Diagnostic) => Location {
    let reader: Reader | undefined;
    return ({ start }) => {
      reader ??= new Reader("", text);
      const isBefore = ({ key }: Entry) => {
        const { line = 0, column = 0 } = reader?.locate(key).start ?? {};
        return line < start.line || (line === start.line && column <= start.column);
      };
      const path: string[] = [];
      let place = otherwise;
      for (let node = reader.root?.value; node?.kind === "map"; ) {
        const entry = node.entries.findLast(isBefore);
        path.push(entry?.key.text ?? "");
        place = this.placeOf(path) ?? place;
        node = entry?.value;
      }
      return place;
    };
  }
}
