import type { Entity, PastePlace } from "@ambience/manifest-model";
import type { Point } from "../../project/layout.ts";
import { type GroupBox, isNamed, type ServiceBox, strays } from "../layout/cards.ts";
import type { Drawing } from "../layout/drawing.ts";
import { contains, encloses, type Rect, shifted } from "../layout/geometry.ts";

/** All that lies under a point, from the outside in. */
export interface Hit {
  network?: string;
  node?: string;
  group?: GroupBox;
  service?: ServiceBox;
  /** Such as `shed.led`. */
  device?: string;
}

/** A handle sits astride the edge of its box, and counts as part of it. */
const slack = 7;

export function hitTest({ cards, networks }: Drawing, point: Point): Hit {
  const network = networks.find(({ rect }) => contains(rect, point, slack));
  if (network) return { network: network.network.name };
  const found = cards.find(({ rect }) => contains(rect, point, slack));
  if (!found || found.card.name === strays) return {};
  const { card, rect: origin } = found;
  const under = ({ rect }: { rect: Rect }) => contains(shifted(rect, origin), point, 3);
  const group = card.groups.find(under);
  const device = card.devices?.rows.find(under)?.name;
  return { node: card.name, group, service: group?.services.find(under), device };
}

/** Where something that is dropped there would run. */
export function placeOf({ node, group }: Hit): PastePlace | undefined {
  if (node === undefined) return undefined;
  return { node, group: group && isNamed(group) ? group.name : undefined };
}

/** Something that can be selected, and the part that holds it. */
interface Part {
  entity: Entity;
  rect: Rect;
  parent?: Part;
}

export function partsOf({ cards, networks }: Drawing): Part[] {
  const parts: Part[] = [];
  const add = (kind: Entity["kind"], name: string, rect: Rect, parent?: Part) => {
    parts.push({ entity: { kind, name }, rect, parent });
    return parts.at(-1);
  };
  for (const { network, rect } of networks) add("network", network.name, rect);
  for (const { card, rect: origin } of cards) {
    const node = card.name === strays ? undefined : add("node", card.name, origin);
    for (const { name, style, rect, services } of card.groups) {
      const home = isNamed({ style }) ? add("group", name, shifted(rect, origin), node) : node;
      for (const each of services) add("instance", each.name, shifted(each.rect, origin), home);
    }
  }
  return parts;
}

/** The outermost boxes that lie wholly in a band. */
export function enclosedBy(drawing: Drawing, band: Rect): Entity[] {
  return partsOf(drawing)
    .filter(({ rect, parent }) => encloses(band, rect) && !(parent && encloses(band, parent.rect)))
    .map(({ entity }) => entity);
}
