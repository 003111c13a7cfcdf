// From the original's deployment to a manifest.

import { isValidName, type NetworkKind, networkKinds } from "@ambience/manifest-model";
import { quote } from "@ambience/manifest-model/yaml";
import { Names, validName } from "../names.ts";
import { isDevice } from "../original/devices.ts";
import type { Deployment, Export, Instance, Link, Network, Node } from "../original/model.ts";
import type { Problems } from "../problems.ts";
import type { Text } from "../python/values.ts";
import { type Data, type DataMap, dataMap, mapIn } from "../settings.ts";
import { isUsableAddress, kindOfType, nearestPlatform } from "./hardware.ts";
import { entryLines, ManifestDraft } from "./manifest-draft.ts";
import type { Services } from "./services.ts";

type Named = { name: Text };

export class Translation {
  readonly #manifest = new ManifestDraft();
  readonly #deployment: Deployment;
  readonly #services: Services;
  readonly #settings: DataMap;
  readonly #problems: Problems;
  readonly #names = new Map<Named, string>();
  /** The REST exports for which the extension names no node. */
  readonly #rest: Export[];
  readonly #toldPlatforms = new Set<string>();

  constructor(deployment: Deployment, services: Services, settings: DataMap, problems: Problems) {
    this.#deployment = deployment;
    this.#services = services;
    this.#settings = settings;
    this.#problems = problems;
    this.#rest = deployment.exports.filter(
      ({ network, instance }) => network.type === "RestHttp" && !this.#own("exports", instance),
    );
  }

  manifest(): ManifestDraft {
    const { networks, nodes, groups, instances, undeployed } = this.#deployment;
    const used = new Set(this.#rest.map(({ network }) => network));
    const kept = networks.filter((each) => each.type !== "RestHttp" || used.has(each));
    this.#name("network", kept);
    const nodeNames = this.#name("node", nodes);
    this.#name("group", groups);
    this.#name(
      "instance",
      instances.filter((each) => !isDevice(each)),
    );
    for (const network of kept) this.#addNetwork(network);
    for (const node of nodes) this.#addNode(node);
    for (const name of undeployed) this.#manifest.note(["nodes"], `Never deployed: ${name}`);
    this.#addGateway(nodeNames);
    this.#addGroups();
    for (const instance of instances) if (!isDevice(instance)) this.#addInstance(instance);
    this.#noteExports();
    this.#noteUnplaced();
    return this.#manifest;
  }

  /** The extension's entry for something, if it has one. */
  #own(section: string, { name }: Named): DataMap | undefined {
    return mapIn(mapIn(this.#settings, section), name.value);
  }

  /** Names that are valid stay, so the others make way for them. */
  #name(what: string, all: (Named & { nodeService?: string })[]): Names {
    const names = new Names(all.map(({ name }) => name.value).filter(isValidName));
    for (const each of all) {
      const { value, at } = each.name;
      const name = isValidName(value) ? value : names.take(validName(value));
      this.#names.set(each, name);
      if (name === value || each.nodeService !== undefined) continue;
      const message = `${what} ${quote(value)} becomes ${quote(name)}`;
      const hint = "a name starts with a letter, and has only ASCII letters, digits, '_' and '-'";
      this.#problems.warning(at, "renamed", message, hint);
    }
    return names;
  }

  #nameOf(named: Named): string {
    return this.#names.get(named) ?? named.name.value;
  }

  #kindOf(network: Network): NetworkKind {
    const own = this.#own("networks", network)?.get("kind");
    return networkKinds.find((kind) => kind === own) ?? kindOfType[network.type];
  }

  #addNetwork(network: Network): void {
    const { name, type, cost } = network;
    const kind = this.#kindOf(network);
    this.#manifest.set("networks", this.#nameOf(network), dataMap({ kind, cost }), name.at);
    if ((type === "TCP" || type === "UnixDomain") && !this.#own("networks", network)?.has("kind")) {
      const message = `there are no ${type} networks here, so ${quote(name.value)} becomes ${kind}`;
      this.#problems.warning(name.at, "nearest-network", message);
    }
  }

  #addNode(node: Node): void {
    const name = this.#nameOf(node);
    const servesRest = ({ network }: Link) =>
      this.#rest.some((each) => each.network === network && each.instance.group.node === node);
    const links = [...node.links.values()].filter(
      (link) => link.network.type !== "RestHttp" || servesRest(link),
    );
    const platform = nearestPlatform(
      node,
      links.map(({ network }) => this.#kindOf(network)),
    );
    const entries = new Map(
      links.map((link) => [this.#nameOf(link.network), this.#link(name, link)]),
    );
    const isPlain = [...entries.values()].every(({ size }) => size === 0);
    const networks = isPlain && entries.size > 0 ? [...entries.keys()] : entries;
    this.#manifest.set("nodes", name, dataMap({ platform, networks }), node.name.at);

    const [original = platform] = node.lineage;
    if (node.lineage.includes(platform) || original === platform) return;
    this.#manifest.note(["nodes", name], `It was on the platform ${original}.`);
    if (this.#toldPlatforms.has(`${original} ${platform}`)) return;
    this.#toldPlatforms.add(`${original} ${platform}`);
    const message = `the platform ${quote(original)} of ${quote(node.name.value)} becomes ${platform}, the nearest here that has its links`;
    this.#problems.warning(node.name.at, "nearest-platform", message);
  }

  #link(node: string, { network, calls, serves, address, at }: Link): DataMap {
    const name = this.#nameOf(network);
    const isRest = network.type === "RestHttp";
    const isKept = address && !isRest && isUsableAddress(this.#kindOf(network), address);
    if (address && !isKept) {
      this.#manifest.note(["nodes", node], `Its address on ${name} was ${address}.`);
    }
    this.#manifest.locate(["nodes", node, "networks", name], at);
    const role = serves ? (calls && !isRest ? undefined : "serves") : "calls";
    return dataMap({ role, address: isKept ? address : undefined });
  }

  /** Only a `nodejs` node speaks HTTP. As this one only calls, it changes no other route. */
  #addGateway(nodeNames: Names): void {
    if (this.#rest.length === 0) return;
    const via = nodeNames.take("rest_gateway");
    const networks: DataMap = new Map();
    for (const { instance, network, endpoint, at } of this.#rest) {
      const name = this.#serverName(instance);
      networks.set(this.#nameOf(network), dataMap({ role: "calls" }));
      this.#manifest.set("nodes", via, dataMap({ platform: "nodejs", networks }), at);
      this.#manifest.set("exports", name, dataMap({ via }), at);
      if (endpoint) this.#manifest.note(["exports", name], `It was at ${endpoint}.`);
      const message = `${quote(name)} is served by a new node ${quote(via)}, at POST /${name}/PROCEDURE`;
      this.#problems.warning(
        at,
        "rest-export",
        message,
        "a call needs a token from 'ambience token'",
      );
    }
  }

  #addGroups(): void {
    for (const group of this.#deployment.groups) {
      const entry = dataMap({ node: this.#nameOf(group.node), kernel: group.kernel || undefined });
      this.#manifest.set("groups", this.#nameOf(group), entry, group.name.at);
    }
  }

  #serverName(server: Instance | string): string {
    if (typeof server === "string") return server;
    if (!isDevice(server)) return this.#nameOf(server);
    return `${this.#nameOf(server.group.node)}.${server.nodeService}`;
  }

  #addInstance(instance: Instance): void {
    const name = this.#nameOf(instance);
    const deps = [...instance.deps].map(([slot, { server, at }]): [string, Data] => {
      this.#manifest.locate(["instances", name, "deps", validName(slot)], at);
      return [validName(slot), this.#serverName(server)];
    });
    const service = this.#services.nameOf(instance.implementation);
    const entry = dataMap({ service, in: this.#nameOf(instance.group), deps: new Map(deps) });
    this.#manifest.set("instances", name, entry, instance.name.at);
    if (instance.nodeService === undefined) return;
    const what = `the node service ${quote(instance.nodeService)} of ${quote(instance.group.node.name.value)}`;
    this.#manifest.note(["instances", name], `It stands for ${what}.`);
    const message = `there is nothing here like ${what}, so it becomes the skeleton ${quote(name)}`;
    this.#problems.warning(instance.name.at, "node-service", message);
  }

  #noteExports(): void {
    for (const { instance, network, endpoint } of this.#deployment.exports) {
      if (network.type === "RestHttp") continue;
      const where = network.name.value + (endpoint === undefined ? "" : `, at ${endpoint}`);
      const note = `It was exported on ${where}. Here 'ambience call' reaches any instance.`;
      this.#manifest.note(["instances", this.#serverName(instance)], note);
    }
  }

  #noteUnplaced(): void {
    for (const { name, implementation, deps } of this.#deployment.unplaced) {
      const service = implementation && this.#services.nameOf(implementation);
      const lines = entryLines(validName(name.value), dataMap({ service, in: "NODE", deps }), 2);
      this.#manifest.note(["instances"], "Never placed:", ...lines);
    }
  }
}
