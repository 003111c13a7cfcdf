// What a call between groups and the kernel itself cost on an nRF52840.

import { strictEqual } from "node:assert";
import { groupBy } from "@ambience/basics";
import type { BuiltImage } from "@ambience/image-builder";
import { buildProject, readProject } from "../harness/project.ts";
import type { Figure, Suite } from "../harness/suite.ts";
import { startBoard } from "./traced-board.ts";

const ROUNDS = 3;
const CALLS = 12;
/** In a board's image: docs/internals/formats.md. */
const TABLE_ADDRESS_OFFSET = 0x208;

/** The instructions of one call, by whose code they are in. */
type Cost = Record<"all" | "kernel" | "clients" | "servers", number>;

/** Flash holds the kernel, then each group, then the table. */
function ownerOfAddress({ groups, bytes }: BuiltImage) {
  let start = Buffer.from(bytes.bin ?? []).readUInt32LE(TABLE_ADDRESS_OFFSET);
  const starts = groups.toReversed().map(({ name, flash }) => {
    start -= flash;
    return { name, start };
  });
  return (address: number) => starts.find(({ start }) => address >= start)?.name ?? "kernel";
}

/**
 * A call lasts from the start of one turn of the server's to the start of the next. Calls are alike
 * but for those that are interrupted, as by the owner asking if the board is still there, so the
 * commonest length is taken.
 */
function costOfCall(trace: number[], ownerOf: (address: number) => string): Cost {
  const entry = trace.find((address) => ownerOf(address) === "servers");
  const starts = trace.flatMap((address, index) => (address === entry ? [index] : []));
  strictEqual(starts.length, CALLS, "The server must have one turn for each call.");
  const calls = starts.slice(1).map((end, index) => trace.slice(starts[index], end));
  const byLength = [...groupBy(calls, ({ length }) => length).values()];
  const [commonest] = byLength.toSorted((a, b) => b.length - a.length);
  const owners = commonest?.[0]?.map(ownerOf) ?? [];
  const of = (owner: string) => owners.filter((each) => each === owner).length;
  return {
    all: owners.length,
    kernel: of("kernel"),
    clients: of("clients"),
    servers: of("servers"),
  };
}

async function instructionFigures(scratch: string): Promise<Figure[]> {
  const board = await startBoard(scratch);
  const ownerOf = ownerOfAddress(board.image);
  const pairs: Cost[] = [];
  const eights: Cost[] = [];
  try {
    while (pairs.length < ROUNDS) {
      pairs.push(costOfCall(await board.trace("add_pairs", CALLS), ownerOf));
      eights.push(costOfCall(await board.trace("sum_eights", CALLS), ownerOf));
    }
  } finally {
    await board.stop();
  }
  const figure = (label: string, costs: Cost[], part: keyof Cost) => ({
    label,
    unit: "instructions",
    values: costs.map((cost) => cost[part]),
  });
  return [
    {
      key: "mcu-ipc-instructions",
      target: { atMost: 1000 },
      ...figure("A call and its reply between MPU groups", pairs, "all"),
    },
    figure("Of those, in the client's group", pairs, "clients"),
    figure("Of those, in the kernel", pairs, "kernel"),
    figure("Of those, in the server's group", pairs, "servers"),
    figure("The same call with a sequence of 32 B", eights, "all"),
  ];
}

async function flashFigures(): Promise<Figure[]> {
  const { built } = await buildProject(await readProject("examples/string-search"), { sim: false });
  const [image] = built;
  if (image?.groups.length !== 3) throw new Error("The string search no longer has three groups.");
  return [
    {
      key: "mcu-kernel-bytes",
      target: { atMost: 20_000 },
      label: "The string search's kernel, with its table",
      unit: "B",
      values: [image.kernel.flash],
    },
    { label: "The whole image, with its three groups", unit: "B", values: [image.flash] },
  ];
}

export const measure: Suite = async (scratch) => ({
  figures: [...(await instructionFigures(scratch)), ...(await flashFigures())],
});
