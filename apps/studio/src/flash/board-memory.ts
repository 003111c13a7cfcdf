// Which physical board is which node. It belongs to this browser, as permissions do, and not to
// the project's files.

import { z } from "zod";
import { createStore } from "zustand";

const procedure = z.object({
  role: z.enum(["serves", "calls"]),
  interface: z.string(),
  name: z.string(),
  fingerprint: z.number(),
});

const image = z.object({ identity: z.string(), procedures: z.array(procedure) });

const record = z.object({
  node: z.string(),
  platform: z.string(),
  /** In a live cluster. Otherwise it is emulated. */
  isPlugged: z.boolean().optional(),
  /** The board that was last written to as this node. */
  board: z
    .object({
      serial: z.string(),
      /** The node's id at that time, which a rename changes. */
      nodeId: z.number(),
      /** Of the image that it holds. Absent if it holds none of ours. */
      identity: z.string().optional(),
      /** It holds that image, and the node had not announced it. */
      isSilent: z.boolean().optional(),
    })
    .optional(),
  /** Those last built to be flashed, newest first. Older records of this format have none. */
  images: z.array(image).optional(),
  /** The kind of serial port that was chosen for it. A page is told no more of a port than this. */
  port: z
    .object({ usbVendorId: z.number().optional(), usbProductId: z.number().optional() })
    .optional(),
});

const stored = z.object({
  /** The manifest that was last seen, and its nodes, by which a rename is noticed. */
  deployment: z.string(),
  drawn: z.array(z.string()),
  records: z.array(record),
});

export type FlashedProcedure = z.infer<typeof procedure>;
export type FlashedImage = z.infer<typeof image>;
export type NodeRecord = z.infer<typeof record>;
export type DrawnNode = { name: string; platform: string };
type Stored = z.infer<typeof stored>;

const format = 1;

export class BoardMemory {
  readonly store = createStore<Stored>(() => ({ deployment: "", drawn: [], records: [] }));
  #place: { storage: Storage; key: string } | undefined;

  open(storage: Storage, project: string): void {
    this.#place = { storage, key: `ambience-${format}-boards:${project}` };
    this.reload();
  }

  /** Takes up what another tab has stored. What cannot be read is as good as nothing. */
  reload(): void {
    try {
      const text = this.#place?.storage.getItem(this.#place.key);
      this.store.setState(stored.parse(JSON.parse(text ?? "")));
    } catch {}
  }

  /** A node that has changed its platform has none. */
  recordOf({ name, platform }: DrawnNode): NodeRecord | undefined {
    const { records } = this.store.getState();
    return records.find((each) => each.node === name && each.platform === platform);
  }

  /** A board is one node at a time, so giving it to this one takes it from any other. */
  update(node: DrawnNode, change: Partial<NodeRecord>): void {
    const mine = { ...this.recordOf(node), ...change, node: node.name, platform: node.platform };
    const others = this.store
      .getState()
      .records.filter((each) => each.node !== node.name)
      .map((each) =>
        each.board?.serial === mine.board?.serial ? { ...each, board: undefined } : each,
      );
    this.#save({ records: [...others, mine] });
  }

  /**
   * One node gone and one come is a rename, whether by the inspector, typing, undo or git. The
   * record of a node that has only gone is kept, since undo may bring it back.
   */
  follow(deployment: string, nodes: DrawnNode[]): void {
    const last = this.store.getState();
    const drawn = nodes.map(({ name }) => name);
    const gone = last.drawn.filter((name) => !drawn.includes(name));
    const come = nodes.filter(({ name }) => !last.drawn.includes(name));
    if (deployment === last.deployment && gone.length + come.length === 0) return;
    const [from] = gone;
    const [to] = come;
    const isRename = deployment === last.deployment && gone.length === 1 && come.length === 1;
    const moved = isRename && from && to && this.recordOf({ ...to, name: from });
    const records = moved
      ? [
          ...last.records.filter((it) => it !== moved && it.node !== to.name),
          { ...moved, node: to.name },
        ]
      : last.records;
    this.#save({ deployment, drawn, records });
  }

  #save(change: Partial<Stored>): void {
    this.store.setState(change);
    // With no room in the browser, it lasts as long as the page.
    try {
      this.#place?.storage.setItem(this.#place.key, JSON.stringify(this.store.getState()));
    } catch {}
  }
}
