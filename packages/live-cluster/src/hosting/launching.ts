// A node starts in two steps, so that its neighbours can learn its addresses in between.

import { isBoard, isVm } from "@ambience/manifest-model";
import type { Emulator } from "../board/emulator.ts";
import type { Lans } from "../ethernet/lans.ts";
import { portOfBoard } from "../wiring.ts";
import type { Addresses } from "./addresses.ts";
import type { Placed, Residents } from "./residents.ts";

export type Boot = () => Promise<void>;

interface LaunchSite {
  addresses: Addresses;
  residents: Residents;
  emulator: Emulator;
  lans: Lans;
  cut: ReadonlySet<string>;
  /** The system can pick the ports only where the neighbours have yet to boot. */
  picksPorts: boolean;
}

/** Gives the node a host and its addresses. Resolves with the second step. */
export async function prepare(
  placed: Placed,
  image: Uint8Array | undefined,
  site: LaunchSite,
): Promise<Boot> {
  const { plan, node } = placed;
  const port = isBoard(node) ? portOfBoard(plan, node) : undefined;
  if (port !== undefined) {
    site.residents.addPluggedBoard(placed, port);
    return async () => {};
  }
  if (!image) throw new Error(`There is no image for node ${node.name}.`);
  return isBoard(node) || isVm(node)
    ? prepareEmulated(placed, image, site)
    : prepareProcess(placed, image, site);
}

async function prepareEmulated(placed: Placed, image: Uint8Array, site: LaunchSite): Promise<Boot> {
  const { residents, emulator, lans, picksPorts } = site;
  const vm = isVm(placed.node) ? residents.addVm(placed, image) : undefined;
  await Promise.all([lans.add(placed, picksPorts), vm || emulator.flash({ ...placed, image })]);
  return () => {
    lans.meet(placed.plan);
    vm?.boot();
    return lans.joined(placed.node.name);
  };
}

async function prepareProcess(placed: Placed, image: Uint8Array, site: LaunchSite): Promise<Boot> {
  const { plan, node } = placed;
  const { addresses, residents, lans, cut, picksPorts } = site;
  const host = residents.addProcess(placed, image, addresses.endpointsOf(plan, node, picksPorts));
  await host.listen();
  for (const { network, address } of host.endpoints) addresses.note(node, network, address);
  return async () => {
    lans.meet(plan);
    if (cut.size > 0) await host.setCut([...cut]);
    await host.boot(addresses.peersOf(plan, node));
  };
}
