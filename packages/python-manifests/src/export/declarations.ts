// A plan as calls of the DSL.

import type { Interface, Schema } from "@ambience/lidl-lang";
import type { NetworkKind, Plan, PlannedInstance, PlannedNode } from "@ambience/manifest-model";
import { identifierFor, lastSegment, Names } from "../names.ts";
import type { NetworkType } from "../original/dsl.ts";
import { libraryModule } from "../settings.ts";
import type { ExportedGroup } from "./group-names.ts";
import { Call, Code, type Python, pythonText } from "./python-text.ts";

const typeOfKind: Record<NetworkKind, NetworkType> = {
  udp: "UDP",
  websocket: "TCP",
  serial: "XBee",
  radio: "XBee",
  xbee: "XBee",
};

const transports = {
  UDP: (end: string) => `LwipUdp${end}`,
  XBee: (end: string) => `lambda: Xbee${end}("uart")`,
};

const isNodeService = ({ device, inKernel }: PlannedInstance) => Boolean(device || inKernel);

const defaultCost = 1000;
const line = (callee: string, named: Record<string, Python | undefined>) =>
  pythonText(new Call(callee, named));
const ifAny = <T>(items: T[]) => (items.length > 0 ? items : undefined);
const mapIfAny = (entries: [string, Python][]) => ifAny(entries) && new Map(entries);

export class Declarations {
  readonly #plan: Plan;
  readonly #schema: Schema;
  readonly #variables = new Map<string, Code>();
  readonly #variableNames = new Names();
  readonly #boilerplate: string[] = [];
  /** The original's own name for it, unless the manifest has another use for that. */
  readonly #restNetwork: string;

  constructor(plan: Plan, schema: Schema) {
    this.#plan = plan;
    this.#schema = schema;
    this.#restNetwork = new Names(plan.networks.map(({ name }) => name)).take("rest-http");
  }

  /** Each part's heading and statements. */
  parts(groups: ReadonlyMap<string, ExportedGroup[]>): [string, string[]][] {
    const nodes = this.#plan.nodes.flatMap((node) => this.#node(node));
    const platforms = new Set(this.#plan.nodes.map(({ platform }) => platform.name));
    const instances = this.#instances();
    return [
      ["Interfaces and implementations", this.#boilerplate],
      ["Networks", this.#networks()],
      ["Nodes", [...[...platforms].map((name) => line("platform", { name })), ...nodes]],
      ["Services", instances],
      ["Placement", [...groups].flatMap(([node, own]) => placement(node, own))],
    ];
  }

  /** The suffix of a variable's name keeps it clear of keywords and of the DSL. */
  #variable(key: string, stem: string, suffix: string, make: () => Python): Code {
    const known = this.#variables.get(`${suffix} ${key}`);
    if (known) return known;
    const value = make();
    const variable = new Code(this.#variableNames.take(`${identifierFor(stem)}_${suffix}`));
    this.#variables.set(`${suffix} ${key}`, variable);
    this.#boilerplate.push(pythonText(value, `${variable.text} = `));
    return variable;
  }

  #interface({ name }: Interface, isLibrarys = false): Code {
    const declared = this.#schema.declarations.find((each) => each.name === name);
    const file = isLibrarys ? undefined : declared?.syntax.name.at.file;
    const path = file ? `//${file}` : libraryModule;
    const stem = path.replace(/.*\/|\.lidl$/g, "");
    const make = () => new Call("LidlModule", {}, path, `${identifierFor(stem)}_schema`);
    const module = this.#variable(path, stem, "mod", make);
    const get = () => new Call(`${module.text}.get_service`, {}, name);
    return this.#variable(`${path} ${name}`, lastSegment(name), "if", get);
  }

  #restExports() {
    const ordinary = new Map(
      this.#plan.instances.flatMap((each) =>
        isNodeService(each) || each.imported ? [] : [[each.name, each]],
      ),
    );
    return this.#plan.exports.flatMap(({ instance }) => ordinary.get(instance) ?? []);
  }

  #networks(): string[] {
    const declare = (name: string, type: NetworkType, cost = defaultCost) => {
      const named = { hop_cost: cost === defaultCost ? undefined : cost };
      return line("network", {
        native: new Call("Network", named, name, new Code(`NetworkType.${type}`)),
      });
    };
    const own = this.#plan.networks.map(({ name, kind, cost }) =>
      declare(name, typeOfKind[kind], cost),
    );
    return this.#plan.exports.length > 0 ? [...own, declare(this.#restNetwork, "RestHttp")] : own;
  }

  /** A node's devices, and what its kernel serves, are the node services of a platform of its own. */
  #node({ name, platform, links }: PlannedNode): string[] {
    const { instances, networks, services } = this.#plan;
    const devices = instances.flatMap((each) => {
      const driver =
        isNodeService(each) &&
        each.node === name &&
        services.find((one) => one.name === each.service);
      if (!driver) return [];
      const served = this.#interface(driver.implements, true);
      return new Call("ExternService", { sync: false }, each.name.slice(name.length + 1), served);
    });
    const native = (network: string, end: string) => {
      const type = typeOfKind[networks.find((each) => each.name === network)?.kind ?? "udp"];
      return type === "UDP" || type === "XBee" ? new Code(transports[type](end)) : null;
    };
    const importers = links
      .filter(({ role }) => role !== "serves")
      .map(({ network }) => new Call("importer", { network, native: native(network, "Importer") }));
    const exporters = links
      .filter(({ role }) => role !== "calls")
      .map(
        ({ network, address = null }) =>
          new Call("exporter", { network, address, native: native(network, "Exporter") }),
      );
    if (this.#restExports().some(({ node }) => node === name)) {
      const rest = { network: this.#restNetwork, address: null, native: new Code("RestExporter") };
      exporters.push(new Call("exporter", rest));
    }
    const ends = { importers: ifAny(importers), exporters: ifAny(exporters) };
    if (devices.length === 0) return [line("node", { name, platform: platform.name, ...ends })];
    const board = `${platform.name} of ${name}`;
    return [
      line("platform", { name: board, inherit: platform.name, node_services: devices }),
      line("node", { name, platform: board, ...ends }),
    ];
  }

  #instances(): string[] {
    const { instances, bindings, services } = this.#plan;
    const definitions = new Map(services.map((each) => [each.name, each]));
    // `shed.led` is `led.shed` in the original.
    const servers = new Map(
      bindings.map((each) => [
        `${each.client} ${each.slot}`,
        each.server.split(".").reverse().join("."),
      ]),
    );
    const declared = instances.flatMap((instance) => {
      const { name, service, imported } = instance;
      const definition = definitions.get(service);
      if (isNodeService(instance) || imported || !definition) return [];
      const serv = this.#variable(service, service, "impl", () => {
        const slots = definition.needs.map((need): [string, Python] => [
          need.slot,
          this.#interface(need.interface),
        ]);
        const implement = `${this.#interface(definition.implements).text}.implement`;
        return new Call(implement, { name: service, sync: false, deps: mapIfAny(slots) });
      });
      const deps = definition.needs.map(({ slot }): [string, Python] => [
        slot,
        servers.get(`${name} ${slot}`) ?? null,
      ]);
      return line("serv_instance", { name, serv, deps: mapIfAny(deps) });
    });
    const exports = this.#restExports().map(({ name }) =>
      line("export", { service: name, networks: new Map([[this.#restNetwork, `/${name}`]]) }),
    );
    return [...declared, ...exports];
  }
}

function placement(node: string, groups: ExportedGroup[]): string[] {
  const entries = groups.map(({ entry }) => entry);
  const hasKernel = groups[0]?.isFirst ?? true;
  return [
    ...groups
      .filter(({ name, entry }) => name === entry)
      .map(({ name, group }) => line("group", { name, services: group.instances })),
    line("deploy", { node, groups: hasKernel ? entries : ["", ...entries] }),
  ];
}
