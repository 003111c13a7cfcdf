// A manifest as a draft, and what the entities in it mean to each other.

import type { Value } from "@ambience/lidl-lang";
import { ownNode, splitCall, splitDevice } from "../devices/catalogue.ts";
import { sections } from "../project/manifest-keys.ts";
import type { EntityKind } from "../project/types.ts";
import { type Draft, type DraftMap, draftOfValue, textOf } from "../yaml/draft.ts";
import { quote } from "../yaml/report.ts";
import { asMap, hasName, isEmpty, namesIn, refill } from "./draft-lists.ts";
import { EditError, requireValidName } from "./edit-error.ts";

type Path = readonly string[];

/** Where a new key goes among those that are there. */
const keyOrder: Path = [...sections, "service", "in", "deps", "config"];

/** A wire, a fact or an export: a part of the manifest that names something to call. */
export interface ServerUse {
  /** The whole of that part, which goes if its server does. */
  path: Path;
  /** An instance, an import or a device, as written. */
  server: string;
  /** The node that `local` stands for there. */
  home: string;
  redirect(server: string): void;
}

export class ManifestDraft {
  readonly root: DraftMap;
  #hasComment: (path: Path) => boolean;

  /** A key that has a comment stays when its last member goes. */
  constructor(root: DraftMap, hasComment: (path: Path) => boolean) {
    this.root = root;
    this.#hasComment = hasComment;
  }

  has(kind: EntityKind, name: string): boolean {
    return this.get(this.#pathOf(kind, name)) !== undefined;
  }

  /** What keeps a new entity from having this name, if anything does. */
  holderOf(kind: EntityKind, name: string): EntityKind | undefined {
    // `in` names a group or a node, so those two cannot share a name.
    const rivals: EntityKind[] = kind === "node" || kind === "group" ? ["node", "group"] : [kind];
    return rivals.find((each) => this.has(each, name));
  }

  /** The path of an entity that must exist. */
  find(kind: EntityKind, name: string): Path {
    if (this.has(kind, name)) return this.#pathOf(kind, name);
    throw new EditError(`There is no ${kind} named ${quote(name)}.`);
  }

  add(kind: EntityKind, name: string, fields: Record<string, Value>, section = `${kind}s`): void {
    this.#requireFree(kind, name);
    this.set([section, name], draftOfValue(fields));
  }

  set(path: Path, value: Draft): void {
    let map = this.root;
    for (const [depth, key] of path.entries()) {
      const isLast = depth === path.length - 1;
      const inner = asMap(map.get(key));
      if (!map.has(key) && (depth === 0 || depth === 2)) makeRoom(map, key);
      map.set(key, isLast ? value : inner);
      map = inner;
    }
  }

  /** Of a map's key or a list's item. A section or a field that this empties goes too. */
  delete(path: Path): void {
    const [above, key = ""] = [path.slice(0, -1), path.at(-1)];
    const parent = this.get(above);
    if (!hasName(parent, key)) return;
    if (parent instanceof Map) parent.delete(key);
    else if (Array.isArray(parent)) parent.splice(namesIn(parent).indexOf(key), 1);
    const isOptional = above.length === 1 || above.length === 3;
    if (isOptional && isEmpty(parent) && !this.#hasComment(above)) this.delete(above);
  }

  /** Adds to what may be a list of names or a map of them. */
  list(path: Path, name: string): void {
    const names = this.get(path);
    if (hasName(names, name)) return;
    if (names instanceof Map) names.set(name, new Map());
    else this.set(path, [...(Array.isArray(names) ? names : []), name]);
  }

  rename(kind: EntityKind, name: string, to: string): void {
    this.find(kind, name);
    if (to === name) return;
    this.#requireFree(kind, to);
    for (const path of this.#listings(kind, name)) this.rekey(path, to);
    for (const path of this.#placings(kind, new Set([name]))) this.set(path, to);
    for (const path of this.#gateways(kind, [name])) this.set(path, to);
    for (const { server, redirect } of this.#usesOf(kind, new Set([name]))) {
      redirect(to + server.slice(name.length));
    }
  }

  /** Renames a map's key or a list's item, where it stands. */
  rekey(path: Path, to: string): void {
    const [parent, name = ""] = [this.get(path.slice(0, -1)), path.at(-1)];
    if (Array.isArray(parent)) parent[namesIn(parent).indexOf(name)] = to;
    else if (parent instanceof Map) {
      refill(
        parent,
        [...parent].map(([key, value]) => [key === name ? to : key, value]),
      );
    }
  }

  remove(kind: EntityKind, names: string[]): void {
    const placings = this.#placings(kind, new Set(names));
    for (const { path } of this.#usesOf(kind, new Set(names))) this.delete(path);
    for (const path of names.flatMap((name) => this.#listings(kind, name))) this.delete(path);
    for (const path of this.#gateways(kind, names)) this.forgetGateway(path);
    const within = (section: string) =>
      placings.flatMap(([where, name = ""]) => (where === section ? name : []));
    for (const name of within("exports")) this.delete(["exports", name]);
    if (kind === "node") this.remove("group", within("groups"));
    if (kind === "node" || kind === "group") {
      this.remove("instance", [...within("instances"), ...within("imports")]);
    }
  }

  /** The board keeps its `updates`, and the planner picks where they come from. */
  forgetGateway(via: Path): void {
    this.set(via.slice(0, -1), draftOfValue(true));
  }

  /** Of the scalar that names the server of the dependency at `path`. */
  serverPath(path: Path): Path {
    return this.get(path) instanceof Map ? [...path, "to"] : path;
  }

  serverUses(): ServerUse[] {
    const wires = this.paths("instances", "*", "deps", "*").map((path): ServerUse => {
      const place = this.text([...path.slice(0, 2), "in"]);
      const home = this.text(["groups", place, "node"]) || place;
      const at = this.serverPath(path);
      return { path, server: this.text(at), home, redirect: (to) => this.set(at, to) };
    });
    const facts = this.paths("nodes", "*", "facts", "*").flatMap((path): ServerUse[] => {
      const call = splitCall(this.text([...path, "from"]));
      if (!call) return [];
      const redirect = (to: string) => this.set([...path, "from"], `${to}.${call.procedure}`);
      return [{ path, server: call.server, home: path[1] ?? "", redirect }];
    });
    const exports = this.paths("exports", "*").map((path): ServerUse => {
      return { path, server: path[1] ?? "", home: "", redirect: (to) => this.rekey(path, to) };
    });
    return [...wires, ...facts, ...exports];
  }

  get(path: Path): Draft | undefined {
    return path.reduce<Draft | undefined>(
      (draft, key) => (draft instanceof Map ? draft.get(key) : undefined),
      this.root,
    );
  }

  /** Of the scalar at `path`, or empty. */
  text(path: Path): string {
    return textOf(this.get(path)) ?? "";
  }

  /** The paths that exist and match `pattern`, in which `*` is any key. */
  paths(...pattern: string[]): Path[] {
    return pattern.reduce<Path[]>(
      (paths, part) =>
        paths.flatMap((path) => {
          const draft = this.get(path);
          if (part !== "*") return hasName(draft, part) ? [[...path, part]] : [];
          return namesIn(draft).map((key) => [...path, key]);
        }),
      [[]],
    );
  }

  #pathOf(kind: EntityKind, name: string): Path {
    const isImport = kind === "instance" && this.get(["imports", name]) !== undefined;
    return [isImport ? "imports" : `${kind}s`, name];
  }

  /** Where an entity's name is a key or a list's item. */
  #listings(kind: EntityKind, name: string): Path[] {
    return [
      this.#pathOf(kind, name),
      ...(kind === "network" ? this.paths("nodes", "*", "networks", name) : []),
    ];
  }

  /** The values that put something in one of these groups or nodes. */
  #placings(kind: EntityKind, names: ReadonlySet<string>): Path[] {
    if (kind !== "node" && kind !== "group") return [];
    const hosts = [
      ...this.paths("groups", "*", "node"),
      ...this.paths("imports", "*", "via"),
      ...this.paths("exports", "*", "via"),
    ];
    const paths = [...(kind === "node" ? hosts : []), ...this.paths("instances", "*", "in")];
    return paths.filter((path) => names.has(this.text(path)));
  }

  /** The values that have a board's updates come through one of these nodes. */
  #gateways(kind: EntityKind, names: string[]): Path[] {
    const paths = kind === "node" ? this.paths("nodes", "*", "updates", "via") : [];
    return paths.filter((path) => names.includes(this.text(path)));
  }

  /** Those of one of these instances, or of a device of one of these nodes. */
  #usesOf(kind: EntityKind, names: ReadonlySet<string>): ServerUse[] {
    return this.serverUses().filter(({ server }) => {
      const node = splitDevice(server)?.node;
      if (node === undefined) return kind === "instance" && names.has(server);
      return kind === "node" && node !== ownNode && names.has(node);
    });
  }

  #requireFree(kind: EntityKind, name: string): void {
    requireValidName(name);
    if (kind === "node" && name === ownNode) {
      throw new EditError(`In a wire, '${ownNode}' stands for the client's own node.`);
    }
    const rival = this.holderOf(kind, name);
    if (rival) {
      throw new EditError(
        `The name ${quote(name)} is taken by ${rival === "instance" ? "an" : "a"} ${rival}.`,
      );
    }
  }
}

/** Puts `key` after the last of those that it should follow. */
function makeRoom(map: DraftMap, key: string): void {
  const earlier = keyOrder.slice(0, Math.max(keyOrder.indexOf(key), 0));
  const entries = [...map];
  const previous = entries.findLastIndex(([each]) => earlier.includes(each));
  if (previous >= 0) refill(map, entries.toSpliced(previous + 1, 0, [key, ""]));
}
