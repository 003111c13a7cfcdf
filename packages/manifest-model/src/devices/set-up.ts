// Turns the devices that one node uses into instances of their drivers.

import { encodeMessage } from "@ambience/lidl-lang";
import type { DeviceKind } from "../hardware/types.ts";
import { driverServices } from "../library/library.ts";
import { idOf } from "../names.ts";
import type { PlannedInstance, PlannedNode } from "../plan/types.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import { blankAt, type Entry, findEntry, type Scalar } from "../yaml/tree.ts";
import type { BoardPins } from "./board-pins.ts";
import { kinds, pixel } from "./kinds.ts";

export interface UsedDevice {
  /** Such as `shed.led`. */
  name: string;
  kind: DeviceKind;
  /** The board's settings, for one that is built in. */
  preset?: Record<string, string>;
  /** Where it is first asked for, with its settings. */
  entry: Entry;
}

/** `name` is the instance's, placed where the manifest asks for the device. */
export type SetUpDevice = { instance: PlannedInstance; name: Scalar };

const hardwareGroupOf = (node: string) => `${node}.devices`;

const namesPin = ({ entry, kind }: UsedDevice) =>
  kinds[kind].pins.some((key) => findEntry(entry.value, key));

export function setUpDevices(
  reader: Reader,
  node: PlannedNode,
  board: BoardPins,
  devices: UsedDevice[],
): SetUpDevice[] {
  for (const kind of ["storage", "display", "camera", "panel"]) {
    const [first, second] = devices.filter((device) => device.kind === kind);
    if (!first || !second) continue;
    const message = `node ${quote(node.name)} has one ${kind}, which is already ${quote(first.name)}`;
    reader.error(second.entry.key, "too-many", message, "wire every client to that one");
  }
  // The board's own pins go first, so that a clash is reported at a pin that the user wrote.
  const ordered = [...devices.filter((each) => !namesPin(each)), ...devices.filter(namesPin)];
  return ordered.flatMap((device) => setUp(reader, node, board, device) ?? []);
}

function setUp(reader: Reader, node: PlannedNode, board: BoardPins, device: UsedDevice) {
  const { name, kind, preset, entry } = device;
  const isPixel = kind === "led" && preset && !preset.pin && !namesPin(device);
  const { pins, uses, options, configure } = isPixel ? pixel : kinds[kind];
  const settings = reader.fields(withPreset(device), ["kind", ...pins, ...options], pins);
  const taken = pins.flatMap((key, index) => {
    const written = reader.scalar(settings[key], "a pin");
    return (written && board.take(written, quote(name), uses?.[index])) ?? [];
  });
  if (taken.length < pins.length) return undefined;
  const configured = configure(
    { reader, board, node, device: name, at: entry.key, settings },
    ...taken,
  );
  if (!configured) return undefined;

  const { driver, config, ...traits } = configured;
  const { definition } = driverServices[driver];
  const instance: PlannedInstance = {
    name,
    id: idOf(name),
    service: definition.name,
    group: hardwareGroupOf(node.name),
    node: node.name,
    config: Array.from(encodeMessage(definition.config, config)),
    device: { kind, pins: taken.map(({ name, number }) => ({ name, number })), ...traits },
    location: reader.locate(entry.key),
  };
  return { instance, name: { ...entry.key, text: name } };
}

/** The board's settings, as if written at the device's name, under those that are written. */
function withPreset(device: UsedDevice): Entry {
  // How the board wires its own pin says nothing of another.
  if (!device.preset || namesPin(device)) return device.entry;
  const { key, value } = device.entry;
  const scalar = (text: string): Scalar => ({ ...blankAt(key), text });
  const entries = [
    ...Object.entries(device.preset).map(([name, text]) => {
      return { key: scalar(name), value: scalar(text) };
    }),
    ...(value.kind === "map" ? value.entries : []),
  ];
  return { key, value: { ...value, kind: "map", flow: true, entries, own: entries } };
}
