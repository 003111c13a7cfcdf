// Where each kind of YAML file may name something of lidl's.

import { parseType, type Schema } from "@ambience/lidl-lang";
import type { Symbols } from "@ambience/lidl-lang/editor";
import type { YamlNode } from "@ambience/manifest-model/yaml";
import { librarySymbols } from "../library.ts";
import { findInConstraint } from "./constraints.ts";
import type { Deployment } from "./deployment.ts";
import {
  child,
  entriesOf,
  type Finder,
  itemsOf,
  parameterOf,
  type Served,
  textOf,
} from "./finder.ts";

/** In the order in which the checker seeks it. */
function findInterfaceName(finder: Finder, node: YamlNode | undefined, own: Symbols): void {
  const isService = (id: string) => own.get(id)?.kind === "service";
  if (isService(textOf(node))) finder.typeName(node, own, []);
  else if (isService(`module::${textOf(node)}`)) finder.typeName(node, own, ["module"]);
  else finder.typeName(node, librarySymbols(), []);
}

export function findInService(finder: Finder, symbols: Symbols, schema: Schema): void {
  const { root } = finder;
  findInterfaceName(finder, child(root, "implements"), symbols);
  for (const need of entriesOf(child(root, "needs"))) {
    findInterfaceName(finder, need.value, symbols);
  }
  for (const { value: setting } of entriesOf(child(root, "config"))) {
    const written = child(setting, "type") ?? setting;
    finder.typeName(written, symbols, ["module"]);
    const parsed = parseType(schema, textOf(written));
    if ("type" in parsed) finder.value(child(setting, "default"), parsed.type, symbols);
  }
}

export function findInManifest(finder: Finder, symbols: Symbols, deployment: Deployment): void {
  const section = (name: string) => entriesOf(child(finder.root, name));
  for (const { key, value: node } of section("nodes")) {
    for (const fact of entriesOf(child(node, "facts"))) {
      const from = child(fact.value, "from");
      finder.procedure(from, deployment.server(calleeOf(from), key.text));
    }
  }
  for (const { key, value: instance } of section("instances")) {
    deployment.findInConfig(finder, key.text, child(instance, "config"));
    for (const wire of entriesOf(child(instance, "deps"))) {
      const needed = deployment.slot(key.text, wire.key.text);
      if (needed) findInWire(finder, wire.value, needed);
    }
  }
  for (const { key, value: imported } of section("imports")) {
    findInterfaceName(finder, child(imported, "implements"), symbols);
    const served = deployment.server(key.text);
    if (served) findInImport(finder, imported, served);
  }
}

const calleeOf = (call?: YamlNode) => textOf(call).replace(/\.[^.]*$/, "");

function findInWire(finder: Finder, wire: YamlNode, needed: Served): void {
  const [allow, where] = [child(wire, "allow"), child(wire, "where")];
  const listed = itemsOf(allow).flatMap((name) => finder.procedure(name, needed) ?? []);
  if (where?.kind === "scalar") {
    for (const procedure of allow ? listed : needed.service.procedures) {
      findInConstraint(finder, where, procedure, needed);
    }
  }
  for (const { key, value } of entriesOf(where)) {
    const procedure = finder.procedure(key, needed);
    if (procedure) findInConstraint(finder, value, procedure, needed);
  }
}

function findInImport(finder: Finder, imported: YamlNode, served: Served): void {
  for (const { key, value } of entriesOf(child(imported, "procedures"))) {
    const [procedure, path] = [finder.procedure(key, served), child(value, "path")];
    if (!procedure || !path) continue;
    for (const { 0: name, index } of textOf(path).matchAll(/(?<=(?<!\$)\{)\w+(?=\})/g)) {
      finder.note(path, parameterOf(served, procedure, name), index);
    }
  }
  for (const { key, value } of entriesOf(child(imported, "simulated"))) {
    finder.value(value, finder.procedure(key, served)?.result, served.symbols);
  }
}

export function findInScenario(finder: Finder, deployment: Deployment): void {
  for (const { key, value } of entriesOf(child(child(finder.root, "fixed"), "instances"))) {
    deployment.findInConfig(finder, key.text, child(value, "config"));
  }
  for (const written of itemsOf(child(finder.root, "steps"))) {
    const step = child(written, "during") ?? written;
    deployment.findInConfig(finder, textOf(child(step, "placed")), child(step, "config"));
    const [client = "", slot = ""] = textOf(child(step, "wired")).split(".");
    for (const name of itemsOf(child(step, "allows"))) {
      finder.procedure(name, deployment.wiredTo(client, slot));
    }
    const served = deployment.server(calleeOf(child(step, "call")));
    const procedure = finder.procedure(child(step, "call"), served);
    if (!served || !procedure) continue;
    finder.arguments(child(step, "with"), procedure, served);
    finder.value(child(step, "expect"), procedure.result, served.symbols);
  }
}
