import type { Board } from "./board.ts";
import { isHalted, vectorTableOf } from "./chips/core.ts";
import {
  ANNOUNCEMENT_BYTES,
  HEADER,
  type Header,
  type NodeImage,
  parseAnnouncement,
  parseHeader,
  parseTableHead,
  TABLE_HEAD_BYTES,
} from "./image.ts";
import { type Target, withTarget } from "./target.ts";

export interface HeldImage extends NodeImage {
  /** Whether the node has announced this image, and its core is not halted. */
  running: boolean;
}

export interface Inspection {
  /** The probe's USB serial number, which tells one board from another. */
  serial: string;
  /** Such as "nRF52833". */
  chip: string;
  /** Absent if flash is blank, half written, or has some other program. */
  holds?: HeldImage;
}

/** Finds what a board holds, and neither restarts it nor changes its flash. */
export async function inspectBoard(
  device: USBDevice,
  board: Board,
  { signal }: { signal?: AbortSignal } = {},
): Promise<Inspection> {
  signal?.throwIfAborted();
  const inspection = await withTarget(device, board, async (target) => {
    await target.attach();
    return inspectionOf(target, await readHeldImage(target));
  });
  signal?.throwIfAborted();
  return inspection;
}

export function inspectionOf({ serial, board }: Target, holds: HeldImage | undefined): Inspection {
  return { serial, chip: board.probe.part, ...(holds && { holds }) };
}

/** Behind a boot loader, that of the image which it started, or else of either. */
async function readHeader({ probe, board: { memory } }: Target): Promise<Header | undefined> {
  const headerAt = async (start: number) =>
    parseHeader(await probe.read(start + HEADER.offset, HEADER.length), memory, start);
  const first = await headerAt(memory.flashStart);
  if (!first?.slots) return first;
  const started = await vectorTableOf(probe);
  for (const slot of first.slots.includes(started) ? [started] : first.slots) {
    const header = await headerAt(slot);
    if (header) return header;
  }
  return undefined;
}

export async function readHeldImage(target: Target): Promise<HeldImage | undefined> {
  const { probe } = target;
  const header = await readHeader(target);
  if (header === undefined) return undefined;
  const image = parseTableHead(await probe.read(header.table, TABLE_HEAD_BYTES));
  const announced = parseAnnouncement(await probe.read(header.announcement, ANNOUNCEMENT_BYTES));
  return { ...image, running: announced === image.identity && !(await isHalted(probe)) };
}
