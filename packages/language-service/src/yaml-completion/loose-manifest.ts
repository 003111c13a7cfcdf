import type { Manifest } from "@ambience/manifest-model";
import { at, namesAt, textAt } from "./loose-data.ts";

const nowhere = { line: 1, column: 1 };
const location = { file: "", start: nowhere, end: nowhere };

/** As much as names and interfaces depend on, from a manifest that the checker might refuse. */
export function looseManifest(data: unknown): Manifest {
  const each = <T>(
    section: string,
    read: (text: (...path: string[]) => string, name: string) => T,
  ) =>
    namesAt(data, section).map((name) => ({
      name,
      location,
      ...read((...path) => textAt(data, section, name, ...path), name),
    }));
  return {
    networks: each("networks", () => ({ kind: "udp" as const, settings: {} })),
    nodes: each("nodes", (text, node) => ({
      platform: text("platform"),
      networks: namesAt(data, "nodes", node, "networks").map((name) => ({
        name,
        role: "both" as const,
      })),
      sleep: at(data, "nodes", node, "sleep") ? {} : undefined,
      devices: namesAt(data, "nodes", node, "devices").map((name) => {
        const kind = text("devices", name, "kind");
        return { name, settings: Object.fromEntries(kind ? [["kind", kind]] : []) };
      }),
    })),
    groups: each("groups", (text) => ({ node: text("node"), kernel: false })),
    instances: each("instances", (text, name) => ({
      service: text("service"),
      in: text("in"),
      deps: Object.fromEntries(
        namesAt(data, "instances", name, "deps").map((slot) => [
          slot,
          text("deps", slot) || text("deps", slot, "to"),
        ]),
      ),
      config: {},
    })),
    imports: [],
    exports: [],
  };
}
