import type { Diagnostic } from "@ambience/lidl-lang";
import { findConflictMarker } from "@ambience/manifest-model";
import { findNodeAtLocation, type Node, type ParseError, parseTree } from "jsonc-parser";
import { z } from "zod";

const format = 1;

/** `deployment-NAME.yaml` has its positions in `layout-NAME.json`. */
export function layoutFileOf(deployment: string): string {
  return deployment.replace(/^deployment(.*)\.yaml$/, "layout$1.json");
}

const coordinate = z.number().min(-1e6).max(1e6);
const points = z.record(z.string(), z.object({ x: coordinate, y: coordinate })).default({});
const layoutSchema = z.strictObject({ format: z.literal(format), nodes: points, networks: points });

export interface Point {
  x: number;
  y: number;
}

/** Where the user has put things. Whatever is missing is placed automatically. */
export type Layout = Record<"node" | "network", ReadonlyMap<string, Point>>;

const emptyLayout: Layout = { node: new Map(), network: new Map() };

/** The second of two that have one name in one object. */
function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const key = type === "object" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}

/** A file that has a `problem` must be left as it is. */
export function parseLayout(
  text: string | undefined,
  file = "layout.json",
): { layout: Layout; problem?: Diagnostic } {
  if (!text?.trim()) return { layout: emptyLayout };
  const unusable = (reason: string, offset = 0) => {
    const lines = text.slice(0, offset).split("\n");
    const start = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
    const problem: Diagnostic = {
      file,
      start,
      end: { ...start, column: start.column + 1 },
      severity: "warning",
      code: "unusable-layout",
      message: `${file} ${reason}, so positions are neither read nor saved`,
      hint: "mend the file, or delete it",
    };
    return { layout: emptyLayout, problem };
  };

  const marker = findConflictMarker(text);
  if (marker) return unusable("has an unresolved git merge conflict", marker.start);
  // `JSON.parse` does not always say where it stopped, and takes the last of two equal keys.
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { disallowComments: true });
  } catch {
    return unusable("is nested too deeply");
  }
  if (!tree || errors[0]) return unusable("is not valid JSON", errors[0]?.offset);
  const json: unknown = JSON.parse(text);
  if (z.object({ format: z.number().gt(format) }).safeParse(json).success) {
    return unusable("comes from a newer studio");
  }
  const { data, error } = layoutSchema.safeParse(json);
  if (error) {
    const path = error.issues[0]?.path.map(String) ?? [];
    const place = findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1));
    return unusable(`is wrong at ${path.join(".") || "its top level"}`, place?.offset);
  }
  const repeated = repeatedKey(tree);
  if (repeated) return unusable(`has ${JSON.stringify(repeated.value)} twice`, repeated.offset);
  return {
    layout: {
      node: new Map(Object.entries(data.nodes)),
      network: new Map(Object.entries(data.networks)),
    },
  };
}

/** One position a line, in name order, so that git can merge it. */
export function formatLayout(layout: Layout): string {
  const section = (positions: ReadonlyMap<string, Point>) => {
    const lines = [...positions]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(
        ([name, { x, y }]) =>
          `    ${JSON.stringify(name)}: { "x": ${Math.round(x)}, "y": ${Math.round(y)} }`,
      );
    return lines.length === 0 ? "{}" : `{\n${lines.join(",\n")}\n  }`;
  };
  return `{
  "format": ${format},
  "nodes": ${section(layout.node)},
  "networks": ${section(layout.network)}
}
`;
}
