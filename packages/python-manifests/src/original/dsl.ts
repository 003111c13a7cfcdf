// The DSL's functions and classes. As in the original, a call only records its arguments.

import { type Location, topOf } from "@ambience/lidl-lang";
import { quote, suggest } from "@ambience/manifest-model/yaml";
import {
  type Builtin,
  type Call,
  current,
  describe,
  dict,
  none,
  str,
  type Thing,
  thing,
  unknown,
  type Value,
} from "../python/values.ts";

export const builtInFile = "(built in)";
export const isBuiltIn = ({ at }: { at: Location }) => at.file === builtInFile;
const home = topOf(builtInFile);

export const networkTypes = ["UDP", "TCP", "XBee", "UnixDomain", "RestHttp"] as const;
export type NetworkType = (typeof networkTypes)[number];

/** Each by its name, and a deploy by its node's. */
export class Declarations {
  readonly networks = new Map<string, Thing>();
  readonly platforms = new Map<string, Thing>();
  readonly nodes = new Map<string, Thing>();
  readonly instances = new Map<string, Thing>();
  readonly groups = new Map<string, Thing>();
  readonly deploys = new Map<string, Thing>();
  readonly exports = new Map<string, Thing>();
  /** Every LidlModule. */
  readonly modules: Thing[] = [];
}

/** The papers' names for two parameters. */
const papersWords = new Map([
  ["service", "serv"],
  ["dependencies", "deps"],
]);

/** `signature` lists the parameters, with a `?` after each optional one. */
function record(type: string, signature: string, { at, positional, named }: Call): Value {
  const parameters = signature.split(" ");
  const names = parameters.map((each) => each.replace("?", ""));
  if (positional.length > names.length) return unknown(`${type}() has too many arguments`, at);
  const fields = new Map(positional.map((value, index) => [names[index] ?? "", value]));
  for (const [written, value] of named) {
    const name = names.includes(written) ? written : (papersWords.get(written) ?? written);
    if (fields.has(name)) return unknown(`${type}() is given ${quote(name)} twice`, at);
    if (!names.includes(name)) {
      return unknown(
        `${type}() has no argument ${quote(written)} (${suggest(written, names)})`,
        at,
      );
    }
    fields.set(name, value);
  }
  const missing = parameters.find((each) => !each.endsWith("?") && !fields.has(each));
  return missing ? unknown(`${type}() needs '${missing}'`, at) : thing(type, fields, at);
}

function maker(type: string, signature: string, finish?: (made: Thing) => void): Builtin {
  const call = (given: Call) => {
    const made = record(type, signature, given);
    if (made.kind === "thing") finish?.(made);
    return made;
  };
  return { kind: "function", at: home, call };
}

function withImplement(served: Thing): void {
  const signature = "name sync? deps? cmake_target?";
  const finish = (made: Thing) => made.fields.set("iface", served);
  served.fields.set("implement", maker("implementation", signature, finish));
}

function withGetService(module: Thing): void {
  const finish = (served: Thing) => {
    served.fields.set("module", module);
    withImplement(served);
  };
  module.fields.set("get_service", maker("interface", "name", finish));
}

/** The names that every file starts with. `tell` is for a declaration that cannot be recorded. */
export function dslNames(
  declared: Declarations,
  tell: (at: Location, why: string) => void,
): Map<string, Value> {
  /** The first parameter is the name, or the Network that has it. */
  const declarer = (type: string, signature: string, into: Map<string, Thing>): [string, Value] => {
    const call = (given: Call) => {
      const made = record(type, signature, given);
      const key = made.kind === "thing" ? made.fields.get(signature.split(" ")[0] ?? "") : made;
      const name = current((key?.kind === "thing" ? key.fields.get("name") : key) ?? made);
      if (made.kind === "thing" && name.kind === "str") into.set(name.value, made);
      else if (name.kind === "unknown") tell(name.at, name.why);
      else tell(given.at, `${type}() needs a name, and not ${describe(name)}`);
      return none(given.at);
    };
    return [type, { kind: "function", declares: true, at: home, call }];
  };
  const importService = ({ at }: Call) => unknown("import_service() is not evaluated", at);
  const types = networkTypes.map((name): [string, Value] => [name, str(name, home)]);
  const internet = thing(
    "Network",
    Object.entries({ name: str("udp-internet", home), net_type: str("UDP", home) }),
    home,
  );
  const platformLists = "importers? exporters? node_services? memories?";
  return new Map<string, Value>([
    declarer("serv_instance", "name serv deps?", declared.instances),
    declarer("instance", "name serv deps?", declared.instances),
    declarer("extern_service", "name extern", declared.instances),
    declarer("export", "service networks", declared.exports),
    declarer("group", "name services", declared.groups),
    declarer("deploy", "node groups", declared.deploys),
    declarer("node", "name platform exporters? importers?", declared.nodes),
    declarer("network", "native", declared.networks),
    declarer("platform", `name inherit? native? ${platformLists}`, declared.platforms),
    ["import_service", { kind: "function", declares: true, at: home, call: importService }],
    ["exporter", maker("exporter", "network address? native?")],
    ["importer", maker("importer", "network native?")],
    ["Network", maker("Network", "name net_type hop_cost?")],
    ["NetworkType", thing("module", types, home)],
    ["Networks", thing("module", [["Internet", thing("module", [["UDP", internet]], home)]], home)],
    ["ExternService", maker("ExternService", "name iface sync?")],
    [
      "LidlModule",
      maker("LidlModule", "abs_path cmake_target? deps?", (module) => {
        declared.modules.push(module);
        withGetService(module);
      }),
    ],
    ["node_local", dict(home)],
    ["auto", str("", home)],
  ]);
}
