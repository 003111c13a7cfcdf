// Where manifests and scenarios name a network, a node, a group, an instance or a service.

import { RenameRefused } from "@ambience/lidl-lang/editor";
import {
  defaultDeployment,
  EditError,
  manifestFiles,
  mentionsIn,
  type ProjectFiles,
  type Renamable,
  renameEverywhere,
  scenarioFiles,
} from "@ambience/manifest-model";
import { Reader, type YamlNode } from "@ambience/manifest-model/yaml";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver-types";
import { replaceWhole } from "./documents.ts";

interface Use extends Renamable {
  /** Its text starts with the name. */
  scalar: YamlNode;
  declares?: boolean;
}

export interface ManifestName {
  what: Renamable;
  /** Of the use that was asked about. */
  range: lsp.Range;
  places: { path: string; range: lsp.Range; declares: boolean }[];
}

/** `*` stands for any key. */
function nodesAt(node: YamlNode | undefined, [key, ...rest]: string[]): YamlNode[] {
  if (key === undefined) return node ? [node] : [];
  const entries = node?.kind === "map" ? node.own : [];
  const found = entries.filter((entry) => key === "*" || entry.key.text === key);
  return found.flatMap(({ value }) => nodesAt(value, rest));
}

function usesInManifest(text: string): Use[] {
  const root = new Reader("", text).root?.value;
  const valuesAt = (path: string) => nodesAt(root, path.split("."));
  const namesAt = (path: string) =>
    valuesAt(path).flatMap((node) => {
      if (node.kind === "map") return node.own.map(({ key }) => key);
      return node.kind === "list" ? node.items : [];
    });
  const as = (kind: Use["kind"], nodes: YamlNode[], declares = false) =>
    nodes.flatMap((scalar): Use[] =>
      scalar.kind === "scalar"
        ? [{ kind, name: scalar.text.replace(/\..*/s, ""), scalar, declares }]
        : [],
    );
  /** `probe` is an instance, and `shed.led` starts with a node. */
  const servers = (nodes: YamlNode[], parts: number) =>
    nodes.flatMap((node) => {
      const isDevice = node.kind === "scalar" && node.text.split(".").length > parts;
      return as(isDevice ? "node" : "instance", [node]);
    });
  const groups = as("group", namesAt("groups"), true);
  const groupNames = new Set(groups.map(({ name }) => name));
  return [
    as("network", namesAt("networks"), true),
    as("node", namesAt("nodes"), true),
    groups,
    as("instance", ["instances", "imports"].flatMap(namesAt), true),
    as("network", namesAt("nodes.*.networks")),
    as(
      "node",
      ["groups.*.node", "imports.*.via", "exports.*.via", "nodes.*.updates.via"].flatMap(valuesAt),
    ),
    as("node", valuesAt("instances.*.in")).map(
      (use): Use => (groupNames.has(use.name) ? { ...use, kind: "group" } : use),
    ),
    as("service", valuesAt("instances.*.service")),
    servers(["instances.*.deps.*", "instances.*.deps.*.to"].flatMap(valuesAt), 1),
    servers(namesAt("exports"), 1),
    servers(valuesAt("nodes.*.facts.*.from"), 2),
  ].flat();
}

export function manifestNameAt(
  files: ProjectFiles,
  path: string,
  position: lsp.Position,
): ManifestName | undefined {
  const [manifests, scenarios] = [manifestFiles(files), scenarioFiles(files)];
  if (![...manifests, ...scenarios].includes(path)) return undefined;
  const placed = (path: string, usesIn: (text: string) => Use[] | undefined) => {
    const text = files.get(path) ?? "";
    const document = TextDocument.create(path, "yaml", 0, text);
    return (usesIn(text) ?? []).flatMap(({ kind, name, scalar, declares = false }) => {
      // An alias does not spell the name.
      const start = scalar.start + text.slice(scalar.start, scalar.end).indexOf(name);
      if (kind === "device" || scalar.aliasOf || start < scalar.start) return [];
      const [from, to] = [document.positionAt(start), document.positionAt(start + name.length)];
      return { kind, name, path, range: lsp.Range.create(from, to), declares };
    });
  };
  const written = [
    ...manifests.flatMap((each) => placed(each, usesInManifest)),
    ...scenarios.flatMap((each) => placed(each, mentionsIn)),
  ];
  // An instance that is placed on a node gives its name to its group.
  const groups = new Set(
    written.flatMap((it) => (it.kind === "group" && it.declares ? it.name : [])),
  );
  const all = written.map((use) =>
    use.kind === "group" && !groups.has(use.name) ? { ...use, kind: "instance" as const } : use,
  );

  const { line, character } = position;
  const here = all.find(
    ({ path: file, range: { start, end } }) =>
      file === path &&
      start.line === line &&
      start.character <= character &&
      character <= end.character,
  );
  if (!here) return undefined;
  const { kind, name, range } = here;
  const places: ManifestName["places"] = all.filter((it) => it.kind === kind && it.name === name);
  const own = `services/${name}/service.yaml`;
  if (kind === "service" && files.has(own)) {
    places.unshift({ path: own, range: lsp.Range.create(0, 0, 0, 0), declares: true });
  }
  return places.some(({ declares }) => declares)
    ? { what: { kind, name }, range, places }
    : undefined;
}

/** Each deployment may declare a name. That of the file itself comes first, or else the default's. */
export function declarationOf({ places }: ManifestName, path: string) {
  const declared = places.filter(({ declares }) => declares);
  const within = (file: string) => declared.find((each) => each.path === file);
  return within(path) ?? within(defaultDeployment) ?? declared[0];
}

/** Throws `RenameRefused`. */
export function manifestRenaming(
  files: ProjectFiles,
  what: Renamable,
  to: string,
  uriOf: (path: string) => string,
): lsp.WorkspaceEdit {
  if (what.kind === "service") {
    throw new RenameRefused("A service has its folder's name. The studio renames both together.");
  }
  try {
    const changes = renameEverywhere(files, what, to).map(([path, text]) => [
      uriOf(path),
      [replaceWhole(files.get(path) ?? "", text ?? "")],
    ]);
    return { changes: Object.fromEntries(changes) };
  } catch (error) {
    throw error instanceof EditError ? new RenameRefused(error.message) : error;
  }
}
