// What each node's card holds, and where. Sizes are worked out here and not measured, so that
// drawing, wiring and hit-testing agree before anything is on screen.

import {
  type DrawnDevice,
  devicesOf,
  type Manifest,
  ownNode,
  platformNamed,
  type ServiceDefinition,
  serverFrom,
} from "@ambience/manifest-model";
import { deviceHeight } from "../../devices/sizes.ts";
import { isBoard } from "../../wording.ts";
import type { Rect, Size } from "./geometry.ts";
import { type Group, groupsOf, type Member, slotsOf } from "./groups.ts";
import { codeWidth, textWidth, widthFor } from "./text-width.ts";

export const metrics = {
  /** The least. A card widens for long names. */
  cardWidth: 216,
  widestCard: 400,
  header: 52,
  boardRow: 34,
  footer: 40,
  fieldRow: 26,
  gap: 8,
  groupLabel: 24,
  serviceRow: 30,
  slotRow: 22,
  emptyRow: 34,
};

/** Rectangles are relative to the card. */
export interface ServiceBox extends Omit<Member, "deps" | "definition"> {
  rect: Rect;
  slots: SlotRow[];
}

export interface SlotRow {
  name: string;
  /** What it calls, with the node of a `local` device spelled out. */
  target?: string;
  /** What it calls, or else that it is not wired. */
  caption: string;
  /** A load balancer always has one more slot than it needs. */
  isSpare: boolean;
  y: number;
}

export interface GroupBox {
  name: string;
  style: Group["style"];
  rect: Rect;
  services: ServiceBox[];
}

export type DeviceRow = Pick<DrawnDevice, "name" | "shortName" | "kind"> & {
  pins: string[];
  rect: Rect;
};

export interface DevicesBox {
  rect: Rect;
  rows: DeviceRow[];
}

export interface Card extends Size {
  name: string;
  /** Absent on the card of strays. */
  platform?: string;
  groups: GroupBox[];
  /** Those in use, if there are any. */
  devices?: DevicesBox;
  /** Every node has one while the project is deployed. */
  hasFieldRow?: boolean;
}

/** The card for groups and instances whose place does not exist. No node can have this name. */
export const strays = "(not placed)";

export const isNamed = ({ style }: Pick<GroupBox, "style">) =>
  style === "kernel" || style === "isolated";

function slotRowsOf(instance: Member, node: string, top: number): SlotRow[] {
  const { deps, definition } = instance;
  return slotsOf(instance, definition).map((name, index) => {
    const y = top + metrics.serviceRow + (index + 0.5) * metrics.slotRow;
    const server = Object.hasOwn(deps, name) ? deps[name] : undefined;
    if (server) {
      const caption = `→ ${server.replace(`${ownNode}.`, "")}`;
      return { name, target: serverFrom(node, server), caption, isSpare: false, y };
    }
    const isSpare = Boolean(definition?.forwards) && index > 0;
    return { name, caption: isSpare ? "spare" : "not wired", isSpare, y };
  });
}

/** For each line of a card, the width that shows it whole. The numbers are what boxes.css adds. */
function widthOf(
  groups: Group[],
  devices: DrawnDevice[],
  node?: Manifest["nodes"][number],
): number {
  const header = node && [
    textWidth(node.name, 14) + 150,
    textWidth(subtitleOf(node.platform, node.networks.length > 1, node.sleep?.every), 9.8) + 24,
  ];
  const lines = groups.flatMap(({ name, style, instances }) => [
    isNamed({ style }) ? textWidth(name, 11.5) + (style === "kernel" ? 150 : 76) : 0,
    ...instances.flatMap((instance) => [
      textWidth(instance.name, 13) +
        codeWidth(instance.implemented ?? "", 11) +
        (instance.exportedVia ? 104 : 60),
      ...slotRowsOf(instance, "", 0).map(({ name: slot, target, caption }) => {
        return codeWidth(slot, 11) + textWidth(caption, 10.2) + (target ? 114 : 60);
      }),
    ]),
  ]);
  const names = devices.map(({ shortName }) => textWidth(shortName, 12) + 140);
  return widthFor([...(header ?? []), ...lines, ...names], metrics.cardWidth, metrics.widestCard);
}

/** The platform, and what else is worth knowing of a node. */
export function subtitleOf(platformName: string, forwards: boolean, wakesEvery?: string): string {
  const platform = platformNamed(platformName);
  const role = wakesEvery ? `sleeps, wakes every ${wakesEvery}` : forwards && "forwards calls";
  const facts = [platform?.title ?? platformName, role];
  return facts.filter(Boolean).join(" · ");
}

function stack(
  groups: Group[],
  devices: DrawnDevice[] = [],
  node?: Manifest["nodes"][number],
): Omit<Card, "name"> {
  const { header, footer, gap, groupLabel, serviceRow, slotRow, emptyRow } = metrics;
  const cardWidth = widthOf(groups, devices, node);
  const row = (depth: number, y: number, height: number): Rect => {
    return { x: depth * gap, y, width: cardWidth - 2 * depth * gap, height };
  };
  let y = header;

  const serviceBox = (instance: Member, node: string): ServiceBox => {
    const slots = slotRowsOf(instance, node, y);
    const rect = row(2, y, serviceRow + slots.length * slotRow);
    y += rect.height + gap;
    const { name, service, implemented, exportedVia } = instance;
    return { name, service, implemented, exportedVia, rect, slots };
  };

  const boxes = groups.map(({ name, node, style, instances }): GroupBox => {
    const top = y;
    y += groupLabel + (instances.length === 0 ? emptyRow : 0);
    const members = instances.map((instance) => serviceBox(instance, node));
    const rect = row(1, top, y - top);
    y += gap;
    return { name, style, rect, services: members };
  });
  if (groups.length === 0) y += emptyRow + gap;

  const devicesBox = (): DevicesBox => {
    const top = y;
    y += groupLabel;
    const rows = devices.map(({ name, shortName, kind, pins }) => {
      const rect = row(2, y, deviceHeight(kind));
      y += rect.height + gap / 2;
      return { name, shortName, kind, pins: Object.values(pins), rect };
    });
    const rect = row(1, top, y + gap / 2 - top);
    y = top + rect.height + gap;
    return { rect, rows };
  };
  const shown = devices.length > 0 && { devices: devicesBox() };
  return { width: cardWidth, height: y + footer, groups: boxes, ...shown };
}

export function cardsOf(
  manifest: Manifest,
  services: ServiceDefinition[],
  hasFieldRow = false,
): Card[] {
  const groups = groupsOf(manifest, services);
  const devices = devicesOf(manifest).filter(({ isInUse }) => isInUse);
  const cards = manifest.nodes.map((entry): Card => {
    const { name, platform } = entry;
    const isHere = ({ node }: { node: string }) => node === name;
    const card = { name, platform, ...stack(groups.filter(isHere), devices.filter(isHere), entry) };
    const boardRow = isBoard(platformNamed(platform)) ? metrics.boardRow : 0;
    const fieldRow = hasFieldRow ? metrics.fieldRow : 0;
    return { ...card, hasFieldRow, height: card.height + boardRow + fieldRow };
  });
  const lost = groups.filter(({ node }) => !cards.some(({ name }) => name === node));
  return lost.length === 0 ? cards : [...cards, { name: strays, ...stack(lost) }];
}
