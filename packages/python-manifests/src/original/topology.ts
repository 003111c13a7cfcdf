// Networks, platforms and the nodes made of them.

import { platforms } from "@ambience/manifest-model";
import { quote } from "@ambience/manifest-model/yaml";
import { familyOf } from "../families.ts";
import { limits } from "../limits.ts";
import { Fault } from "../problems.ts";
import type { Text, Thing } from "../python/values.ts";
import { type Context, didYouMean, missingFolders, undeclared } from "./context.ts";
import { isBuiltIn, networkTypes } from "./dsl.ts";
import { readInterface } from "./implementations.ts";
import type { Link, Network, Node } from "./model.ts";

export class Topology {
  readonly #context: Context;
  readonly #networks = new Map<string, Network>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Those in use, and all others of the user's that can be read. */
  networks(): Network[] {
    const { declared, read } = this.#context;
    return [...declared.networks].flatMap(([name, call]) => {
      const used = this.#networks.get(name);
      if (used || isBuiltIn(call)) return used ?? [];
      return read.ifPossible(() => this.#readNetwork(call)) ?? [];
    });
  }

  network(name: Text): Network {
    const { networks } = this.#context.declared;
    const call = networks.get(name.value);
    if (!call) throw undeclared("network", name, networks.keys(), "declare it with network()");
    const network = this.#networks.get(name.value) ?? this.#readNetwork(call);
    this.#networks.set(name.value, network);
    return network;
  }

  #readNetwork(call: Thing): Network {
    const { read } = this.#context;
    const native = read.thing(read.required(call, "native"), "Network");
    const written = read.textOf(native, "net_type").value;
    const type = networkTypes.find((each) => each === written);
    if (!type) throw read.mismatch(read.required(native, "net_type"), "a NetworkType");
    const name = read.textOf(native, "name");
    const cost = read.optional(native, "hop_cost");
    if (!cost) return { name, type };
    const number = read.known(cost);
    if (number.kind !== "int" && number.kind !== "float") throw read.mismatch(cost, "a number");
    return { name, type, cost: number.value };
  }

  /** `name` is as a deploy gives it. */
  node(name: Text): Node {
    const { declared, read } = this.#context;
    const call = declared.nodes.get(name.value);
    if (!call) return this.#inventNode(name);
    const platform = read.textOf(call, "platform");
    const ancestors = this.#ancestry(this.#declaredAs(platform));
    const node: Node = {
      name: read.textOf(call, "name"),
      lineage: [
        platform.value,
        ...ancestors.slice(1).map((each) => read.textOf(each, "name").value),
      ],
      natives: ancestors.flatMap(nativeNames),
      links: new Map(),
      services: new Map(),
    };
    for (const owner of [call, ...ancestors]) {
      this.#addLinks(node, owner, "importer");
      this.#addLinks(node, owner, "exporter");
      for (const item of read.items(read.optional(owner, "node_services"))) {
        const service = read.thing(item, "ExternService");
        const served = () => readInterface(read, read.required(service, "iface"));
        node.services.set(read.textOf(service, "name").value, served);
      }
    }
    return node;
  }

  #inventNode(name: Text): Node {
    const { declared, isExcerpt, problems, budget } = this.#context;
    budget.spend(declared.nodes.size, name.at);
    if (!isExcerpt || didYouMean(name.value, declared.nodes.keys())) {
      throw undeclared("node", name, declared.nodes.keys(), "declare it with node()");
    }
    const message = `node ${quote(name.value)} is not declared, so its platform is a guess`;
    problems.warning(name.at, "undeclared-node", message);
    const network = this.network({ ...name, value: "udp-internet" });
    const link = { network, calls: true, serves: true, at: name.at };
    const links = new Map([[network.name.value, link]]);
    return { name, lineage: [], natives: [], links, services: new Map() };
  }

  /** An undeclared platform whose name tells its hardware, and is no slip, has what all have. */
  #declaredAs(platform: Text): Text {
    const { declared, problems } = this.#context;
    const { value, at } = platform;
    if (declared.platforms.has(value) || isStudios(value) || !familyOf(value)) return platform;
    if (didYouMean(value, declared.platforms.keys())) return platform;
    const message = `the platform ${quote(value)} is not declared, so it is taken to be like 'common'`;
    problems.warning(at, "undeclared-platform", message, missingFolders(this.#context));
    return { ...platform, value: "common" };
  }

  /** A platform, its parent, and so on. One of the studio's own needs no declaration. */
  #ancestry(first: Text): Thing[] {
    const { declared, read } = this.#context;
    const found: Thing[] = [];
    for (let name: Text | undefined = first; name?.value; ) {
      const wanted: string = name.value;
      const platform: Thing | undefined = declared.platforms.get(wanted);
      if (!platform && isStudios(wanted)) break;
      if (!platform) {
        throw undeclared(
          "platform",
          name,
          declared.platforms.keys(),
          missingFolders(this.#context),
        );
      }
      if (found.includes(platform) || found.length >= limits.nesting) {
        const message = `platform ${quote(wanted)} inherits from itself, or from over ${limits.nesting} others`;
        throw new Fault(name.at, "platform-cycle", message);
      }
      found.push(platform);
      const parent = read.optional(platform, "inherit");
      name = parent && read.text(parent);
    }
    return found;
  }

  #addLinks(node: Node, owner: Thing, type: "importer" | "exporter"): void {
    const { declared, problems, read } = this.#context;
    for (const item of read.items(read.optional(owner, `${type}s`))) {
      const end = read.thing(item, type);
      const name = read.textOf(end, "network");
      if (owner.type === "platform" && !declared.networks.has(name.value)) {
        const message = `the platform of ${quote(node.name.value)} is on the network ${quote(name.value)}, which is not declared and so is left out`;
        problems.warning(node.name.at, "undeclared-network", message);
        continue;
      }
      const at = owner.type === "node" ? end.at : node.name.at;
      const fresh: Link = { network: this.network(name), calls: false, serves: false, at };
      const link = node.links.get(name.value) ?? fresh;
      node.links.set(name.value, link);
      link[type === "importer" ? "calls" : "serves"] = true;
      const address = read.optional(end, "address");
      if (address) link.address ??= read.scalar(address);
    }
  }
}

const isStudios = (name: string) => platforms.some((each) => each.name === name);

/** Of the variable or class that `native` comes from. */
function nativeNames(platform: Thing): string[] {
  const native = platform.fields.get("native");
  if (native?.kind !== "unknown") return [];
  return [native, ...(native.sources ?? [])].flatMap((each) => {
    if (each.kind !== "unknown") return [];
    return each.missing ?? each.code?.children[1]?.text ?? [];
  });
}
