// What crosses between a wasm kernel and its host.

import { REVOCATION_BYTES } from "@ambience/caplets";
import { answerOf, type HostAnswer, type HostCall } from "./gateway.ts";
import type { GroupHost, GroupLimits } from "./group-instance.ts";
import type { GroupSet } from "./group-set.ts";
import type { Memory } from "./memory.ts";
import { sharedPacket } from "./packets.ts";
import type { RevokedList } from "./revoked-list.ts";

/** Between two lives of a node: `least_downtime` in kernel/node/port.hpp. */
export const LEAST_DOWN_MICROS = 100_000;

/** All that a kernel has of the world. Links and neighbours go by their ids. */
export interface Surroundings extends GroupHost {
  readonly revoked: RevokedList;
  random(): number;
  /** Its buffer holds other frames too, so only a copy may be kept for long or handed out. */
  sendFrame(link: number, neighbour: number, frame: Uint8Array): void;
  sendOwner(message: Uint8Array): void;
  /** Of a sleeper. Without it, the kernel ignores what comes while they are off. */
  switchReceivers?(on: boolean): void;
  /** Its answer goes to `answerImport`, once the kernel has returned. */
  callImport(ticket: number, call: HostCall): void;
  /** Asks to be replaced by a fresh instance. */
  reboot(): void;
}

/** What kernel/ports/wasm/kernel.cpp exports. */
export interface KernelExports {
  reserve_table(size: number): number;
  boot(): void;
  reserve_input(size: number, now: number): number;
  receive_frame(link: number, neighbour: number): number;
  receive_owner(): void;
  receive_guest(
    ticket: number,
    instance: number,
    procedure: number,
    credentialsSize: number,
    withinMicros: number,
  ): void;
  receive_import_answer(ticket: number, status: number): void;
  adopt(): number;
  is_adopting(): number;
  poll(now: number): number;
}

/** What belongs to one life of the kernel. */
export interface Life {
  surroundings: Surroundings;
  groups: GroupSet;
  memory: Memory;
  sendOwner(message: Uint8Array): void;
  answerGuest(ticket: number, answer: HostAnswer): void;
  onSwitch(): void;
}

type Parts = [head: number, headSize: number, body: number, bodySize: number];

/** Whose kernel is running. */
let life: Life;

/** Call it around each entry into a kernel. It gives the life that is to be put back afterwards. */
export function switchLife(next: Life): Life {
  const outer = life;
  life = next;
  return outer;
}

const read = (address: number, size: number) =>
  life.memory.range(address, size)?.slice() ?? new Uint8Array();

/** The module `ae`. All kernels share it, so that it stays in the processor's caches. */
export const kernelImports = {
  now: () => life.surroundings.now(),
  random: () => life.surroundings.random(),
  reboot: () => life.surroundings.reboot(),
  keep_revoked: (id: number) => life.surroundings.revoked.add(read(id, REVOCATION_BYTES)),
  send_frame: (link: number, neighbour: number, ...parts: Parts) =>
    life.surroundings.sendFrame(link >>> 0, neighbour >>> 0, sharedPacket(life.memory, ...parts)),
  switch_receivers: (on: number) => life.surroundings.switchReceivers?.(on !== 0),
  send_owner: (...parts: Parts) => life.sendOwner(sharedPacket(life.memory, ...parts).slice()),
  answer_guest: (ticket: number, status: number, result: number, size: number) =>
    life.answerGuest(ticket, answerOf(status, read(result, size))),
  call_import: (
    ticket: number,
    instance: number,
    procedure: number,
    withinMicros: number,
    start: number,
    size: number,
  ) =>
    life.surroundings.callImport(ticket, {
      instance: instance >>> 0,
      procedure: procedure >>> 0,
      arguments: read(start, size),
      withinMicros,
    }),
  start_group: (group: number, ...limits: GroupLimits) => life.groups.start(group, limits).mailbox,
  has_same_code: (running: number, next: number) => life.groups.hasSameCode(running, next),
  switch_groups: (keptFrom: number, count: number) => {
    life.groups.switchOver([...new Uint32Array(read(keptFrom, 4 * count).buffer)]);
    life.onSwitch();
  },
  run_group: (group: number) => life.groups.at(group)?.runTurn() ?? false,
  crash_site: (group: number, to: number) => {
    const site = life.groups.at(group)?.crashSite;
    if (site) life.memory.range(to, site.length)?.set(site);
  },
  read_group: (group: number, address: number, to: number, size: number) =>
    life.groups.at(group)?.memory.copyTo(life.memory, address, to, size) ?? false,
  write_group: (group: number, address: number, from: number, size: number) => {
    const target = life.groups.at(group)?.memory;
    return target !== undefined && life.memory.copyTo(target, from, address, size);
  },
};
