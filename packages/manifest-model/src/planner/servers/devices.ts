// The devices that each node's image holds: those that it lists, and those that are wired to.

import type { Interface } from "@ambience/lidl-lang";
import {
  builtInDevices,
  interfaceOf,
  onlyBoards,
  ownNode,
  splitDevice,
  suggestDevice,
} from "../../devices/catalogue.ts";
import { deviceKinds, pinSettingsOf } from "../../devices/kinds.ts";
import { type SetUpDevice, setUpDevices, type UsedDevice } from "../../devices/set-up.ts";
import { kernelServices } from "../../library/kernel-services.ts";
import type { PlannedNode } from "../../plan/types.ts";
import type { WrittenNode } from "../../project/manifest.ts";
import type { Reader } from "../../yaml/reader.ts";
import { quote } from "../../yaml/report.ts";
import { blankAt, type Entry, findEntry, type Scalar } from "../../yaml/tree.ts";
import type { Topology } from "../topology.ts";
import { takeLinkPins } from "./link-pins.ts";

/** It has no `kind` if the manifest's is faulty, and no `entry` while it is not in use. */
type Device = Partial<Omit<UsedDevice, "name">>;

export class Devices {
  readonly #reader: Reader;
  readonly #nodes: WrittenNode[];
  readonly #topology: Topology;
  /** By node, then by short name. */
  readonly #devices = new Map<string, Map<string, Device>>();

  /** `wanted` are put to use as if their nodes listed them. */
  constructor(reader: Reader, nodes: WrittenNode[], topology: Topology, wanted: string[]) {
    this.#reader = reader;
    this.#nodes = nodes;
    this.#topology = topology;
    for (const node of nodes) {
      const devices = this.#read(node);
      this.#devices.set(node.name.text, devices);
      for (const [name, device] of devices) {
        if (wanted.includes(`${node.name.text}.${name}`)) use(device, node.name);
      }
    }
  }

  /** Puts to use the device that a wire names. `home` is the client's node, if that is known. */
  find(written: Scalar, home: string | undefined) {
    const reference = splitDevice(written.text);
    const node = reference && this.#nodeOf(written, reference.node, home);
    if (!reference || !node) return undefined;
    const devices = this.#devices.get(node.name);
    const device = devices?.get(reference.device);
    if (!device) {
      const whose = reference.node === ownNode ? `its own node, ${quote(node.name)},` : undefined;
      const message = `${whose ?? `node ${quote(node.name)}`} has no device ${quote(reference.device)}`;
      const hint = hintForMissing(reference.device, node, [...(devices?.keys() ?? [])]);
      return this.#reader.error(written, "unknown-device", message, hint);
    }
    use(device, written);
    const name = `${node.name}.${reference.device}`;
    return device.kind && { name, implements: interfaceOf(device.kind) };
  }

  /** All that there are, in use or not. */
  all(): [name: string, provided: Interface][] {
    return [...this.#devices].flatMap(([node, devices]) =>
      [...devices].flatMap(([name, { kind }]): [string, Interface][] =>
        kind ? [[`${node}.${name}`, interfaceOf(kind)]] : [],
      ),
    );
  }

  /** After every `find`. */
  setUp(): SetUpDevice[] {
    const { nodes, networks } = this.#topology;
    return this.#nodes.flatMap((written) => {
      const node = nodes.get(written.name.text);
      if (!node) return [];
      const board = takeLinkPins(this.#reader, written, node, networks);
      const used = [...(this.#devices.get(node.name) ?? [])].flatMap(
        ([name, { kind, preset, entry }]) =>
          kind && entry ? { name: `${node.name}.${name}`, kind, preset, entry } : [],
      );
      return setUpDevices(this.#reader, node, board, used);
    });
  }

  #nodeOf(written: Scalar, name: string, home: string | undefined): PlannedNode | undefined {
    const { nodes } = this.#topology;
    if (name !== ownNode) {
      if (nodes.has(name)) return nodes.get(name);
      return this.#reader.unknown({ ...written, text: name }, "node", [...nodes.keys(), ownNode]);
    }
    if (home !== undefined && home !== ownNode && nodes.has(ownNode)) {
      const message = `${quote(written.text)} is ambiguous: there is a node named '${ownNode}'`;
      return this.#reader.error(written, "ambiguous-device", message, "rename that node");
    }
    return home === undefined ? undefined : nodes.get(home);
  }

  #read({ name, devices: listed }: WrittenNode): Map<string, Device> {
    const platform = this.#topology.nodes.get(name.text)?.platform;
    const devices = new Map<string, Device>();
    for (const [each, { kind, ...preset }] of builtInDevices(platform)) {
      devices.set(each, { kind, preset });
    }
    const builtIn = [...devices.keys()];
    if (!platform) return devices;
    for (const entry of listed) {
      const { key } = entry;
      const written = findEntry(entry.value, "kind");
      const known = devices.get(key.text);
      let kind = written ? this.#reader.choice(written, "device kind", deviceKinds) : known?.kind;
      if (kernelServices.has(key.text)) {
        const message = `the name ${quote(key.text)} is kept for a service of the kernel`;
        kind = this.#reader.error(key, "name-clash", message, "rename the device");
      } else if (kind === "panel" && !builtIn.includes(kind)) {
        const message = `a ${platform.name} node cannot have a panel`;
        kind = this.#reader.error(key, "no-devices", message, "wire to that of a browser node");
      } else if (!platform.pinout && !builtIn.includes(kind ?? "")) {
        const message = `a ${platform.name} node cannot have the device ${quote(key.text)}`;
        kind = this.#reader.error(key, "no-devices", message, onlyBoards(platform));
      } else if (!written && !known) {
        const message = `the ${platform.title} has no built-in device ${quote(key.text)}`;
        this.#reader.error(key, "unknown-device", message, hintForListed(entry, builtIn));
      }
      devices.set(key.text, {
        kind,
        preset: known?.kind === kind ? known?.preset : undefined,
        entry,
      });
    }
    return devices;
  }
}

function hintForMissing(device: string, { platform }: PlannedNode, known: string[]): string {
  if (device === "panel") return "only a browser node has a panel: name one, as in 'TAB.panel'";
  if (!platform.pinout) {
    return `it is a ${platform.name} node, and ${onlyBoards(platform)}: name one, as in 'BOARD.${device}'`;
  }
  return suggestDevice(device, known) ?? "list it under the node's 'devices', with its 'kind'";
}

function hintForListed({ key, value }: Entry, builtIn: string[]): string {
  const kind = deviceKinds.find((each) => each === key.text && pinSettingsOf(each).length > 0);
  const pins = (kind ? pinSettingsOf(kind) : ["pin"]).map((setting) => `${setting}: PIN`);
  const own = `'${key.text}: { kind: ${kind ?? "KIND"}, ${pins.join(", ")} }'`;
  if (kind) return `write ${own}`;
  const near = suggestDevice(key.text, builtIn);
  if (near?.endsWith("?")) return `${near} Or add your own as ${own}`;
  if (findEntry(value, "pin")) return `give it a 'kind', as in ${own}`;
  return `${near}; or add your own as ${own}`;
}

function use(device: Device, at: Scalar): void {
  device.entry ??= { key: at, value: blankAt(at) };
}
