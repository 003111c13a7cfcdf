// Which devices a node has, as far as its platform and its entry in the manifest say.

import type { Interface } from "@ambience/lidl-lang";
import type { DeviceKind, Platform } from "../hardware/types.ts";
import { driverServices } from "../library/library.ts";
import { findNamed } from "../names.ts";
import { platformNamed } from "../platforms.ts";
import type { Manifest } from "../project/types.ts";
import { suggest } from "../yaml/report.ts";
import { deviceKinds, pinSettingsOf } from "./kinds.ts";

/** In `local.led`, it stands for the client's own node. */
export const ownNode = "local";

export interface DrawnDevice {
  /** Such as `shed.led`. */
  name: string;
  node: string;
  /** Such as `led`. */
  shortName: string;
  kind: DeviceKind;
  implements: Interface;
  /** As written, by the key that names each. */
  pins: Record<string, string>;
  isBuiltIn: boolean;
  isListed: boolean;
  /** Listed or wired to, and so in its node's image. */
  isInUse: boolean;
}

export function splitDevice(text: string): { node: string; device: string } | undefined {
  const [, node, device] = /^([^.]+)\.([^.]+)$/.exec(text) ?? [];
  return node === undefined || device === undefined ? undefined : { node, device };
}

/** `probe.sample`, or `shed.led.toggle`. */
export function splitCall(text: string): { server: string; procedure: string } | undefined {
  const [, server, procedure] = /^([^.]+(?:\.[^.]+)?)\.([^.]+)$/.exec(text) ?? [];
  return server === undefined || procedure === undefined ? undefined : { server, procedure };
}

export function builtInDevices(platform: Platform | undefined) {
  return new Map(Object.entries(platform?.pinout?.devices ?? platform?.devices ?? {}));
}

/** Why a node with no pins lacks a device. */
export function onlyBoards({ devices }: Platform): string {
  const own = Object.keys(devices ?? {});
  return `only boards have devices${own.length > 0 ? ` other than '${own.join("', '")}'` : ""}`;
}

/** As `suggest`, but the first of a row has no suffix: `button_a` is `button`, not `button_b`. */
export function suggestDevice(name: string, devices: string[]): string | undefined {
  const first = name.replace(/(_a|_?1|A)$/, "");
  return suggest(devices.includes(first) ? first : name, devices);
}

export const interfaceOf = (kind: DeviceKind) => driverServices[kind].definition.implements;

export function nodeOf({ groups }: Manifest, instance: Manifest["instances"][number]): string {
  return findNamed(groups, instance.in)?.node ?? instance.in;
}

/** What a wire of a client on `node` leads to: `local.led` with the node spelled out. */
export function serverFrom(node: string, written: string): string {
  const reference = splitDevice(written);
  return reference?.node === ownNode ? `${node}.${reference.device}` : written;
}

/** Every device that could be wired to, for drawing. The manifest need not plan. */
export function devicesOf(manifest: Manifest): DrawnDevice[] {
  const wired = new Set(
    manifest.instances.flatMap((instance) =>
      Object.values(instance.deps).map((server) => serverFrom(nodeOf(manifest, instance), server)),
    ),
  );
  return manifest.nodes.flatMap(({ name: node, platform, devices }) => {
    const builtIn = builtInDevices(platformNamed(platform));
    const listed = new Map(devices.map(({ name, settings }) => [name, settings]));
    return [...new Set([...builtIn.keys(), ...listed.keys()])].flatMap((shortName) => {
      const settings = { ...builtIn.get(shortName), ...listed.get(shortName) };
      const kind = deviceKinds.find((each) => each === settings.kind);
      if (!kind) return [];
      const keys = pinSettingsOf(kind);
      const pins = Object.fromEntries(
        Object.entries(settings).filter(([key]) => keys.includes(key)),
      );
      const name = `${node}.${shortName}`;
      const isListed = listed.has(shortName);
      const uses = { isListed, isInUse: isListed || wired.has(name) };
      const isBuiltIn = builtIn.has(shortName);
      return {
        name,
        node,
        shortName,
        kind,
        implements: interfaceOf(kind),
        pins,
        isBuiltIn,
        ...uses,
      };
    });
  });
}
