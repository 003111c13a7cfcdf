import { createHash } from "node:crypto";
import { summaryOf } from "@ambience/wasm-node";
import { expect, test } from "vitest";
import { loadImage } from "../../../wasm-node/src/host/image.ts";
import { Dice } from "../swarm/dice.ts";
import { client, faultless, MILLISECOND, Rig, release, server } from "./rig.ts";

const layout = (watchdog: string) => ({
  nodes: { near: {}, far: {} },
  groups: { e: { node: "far", watchdog }, w: { node: "near", watchdog } },
  instances: { alpha: client("near"), east: server("e"), west: server("w") },
});
const releases = async () => [await release(layout("1s")), await release(layout("2s"))];

/** In words, as in docs/internals/formats.md. A list's offset is there, and its count next. */
const head = { format: 0, memory: 10, groups: 16, locals: 18, grants: 20, remotes: 22, routes: 24 };

/** The image with a changed table, and an identity that is right for it. */
async function forge(original: Uint8Array, change: (words: Uint32Array) => void) {
  const image = Buffer.from(original);
  const { table, groupBytes } = await loadImage(image);
  const words = new Uint32Array(Uint8Array.from(table).buffer);
  change(words);
  table.set(new Uint8Array(words.fill(0, 2, 10).buffer));
  // The section's id, its size and its name's come before the name.
  const hash = createHash("sha256").update(image.subarray(0, image.indexOf("ambience.format") - 3));
  for (const part of [...groupBytes, table]) hash.update(part);
  const identity = hash.digest();
  table.set(identity, 8);
  image.write(identity.toString("hex"), image.lastIndexOf(summaryOf(original).identity));
  return Uint8Array.from(image);
}

const setHead = (at: number, value: number) => (words: Uint32Array) => {
  words[at] = value;
};
const setFirstRow = (list: number, field: number, value: number) => (words: Uint32Array) => {
  words[words[list] / 4 + field] = value;
};

test("a table that leads outside itself is refused, and the node runs on as it was", async () => {
  const [first, next] = await releases();
  const rig = await Rig.start(first);
  const malformed = "The node refuses the image: its table is malformed.";
  const cases = [
    [setHead(head.format, 2), malformed],
    [setHead(head.routes, 0xffff_fffc), malformed],
    [setHead(head.routes, 2), malformed],
    [setHead(head.locals + 1, 0x4000_0000), malformed],
    [setHead(head.groups + 1, 3), "its table is not that of its groups"],
    [setFirstRow(head.locals, 1, 2), malformed],
    [setFirstRow(head.locals, 2, 99), malformed],
    [setFirstRow(head.grants, 1, 12_345), malformed],
    [setFirstRow(head.grants, 5, 100_000), malformed],
    [setFirstRow(head.remotes, 1, 12_345), malformed],
    [setFirstRow(head.routes, 4, 56), malformed],
    [setHead(head.memory, 4096), "it needs a restart"],
    [setFirstRow(head.locals, 1, 0xffff_fffe), "it needs a restart"],
  ] as const;
  for (const [change, why] of cases) {
    const image = await forge(next.of("near").image, change);
    rig.send({ nap_ms: 20 });
    await expect(rig.simulation.replace("near", { plan: next.plan, image })).rejects.toThrow(why);
  }
  expect(rig.simulation.identityOf("near")).toBe(first.identityOf("near"));
  expect(await rig.tally()).toEqual(faultless);
  const unchanged = await forge(next.of("near").image, () => {});
  expect(unchanged).toEqual(Uint8Array.from(next.of("near").image));
});

test("a damaged image, another node's and a plan without the node are refused", async () => {
  const [first, next] = await releases();
  const rig = await Rig.start(first);
  const { plan, image } = next.of("near");
  const give = (bytes: Uint8Array, node = "near") =>
    rig.simulation.replace(node, { plan, image: bytes });
  const dice = new Dice(1, 1);
  const hashed = Buffer.from(image).lastIndexOf("ambience.lines") - 4;
  const revoked = Buffer.from(image).indexOf("ambience.revoked");
  for (let round = 0; round < 20; round++) {
    const at = dice.between(0, hashed - 1);
    if (at >= revoked && at < revoked + 24) continue;
    await expect(give(image.with(at, image[at] ^ 4))).rejects.toThrow("The image for near");
  }
  await expect(give(image.subarray(0, -100))).rejects.toThrow("not an Ambience image");
  await expect(give(next.of("far").image)).rejects.toThrow("built for another node");
  await expect(give(image, "nowhere")).rejects.toThrow("The plan has no node nowhere.");
  await rig.underCalls({});
  expect([await rig.tally(), rig.boots("near")]).toEqual([faultless, 1]);
});

test("no word of a table can bring the kernel down, or keep it from going back", async () => {
  const [first, next] = await releases();
  const rig = await Rig.start(first);
  const { table } = await loadImage(next.of("near").image);
  const dice = new Dice(2, 1);
  const outcomes = { refused: 0, adopted: 0 };
  for (let round = 0; round < 120; round++) {
    const image = await forge(next.of("near").image, (words) => {
      // The keys come last, and the simulation writes its own.
      const at = dice.between(head.memory, table.length / 4 - 40);
      words[at] = dice.pick([0, 1, 2, words[at] + 1, words[at] + 4, 2 ** 31, 2 ** 32 - 1]);
    });
    rig.send({ nap_ms: 5, within_ms: 100 });
    const refusal = await rig.simulation.replace("near", { plan: next.plan, image }).then(
      () => undefined,
      (error: Error) => error.message,
    );
    expect(refusal ?? "refuses").toMatch(/refuses|damaged/);
    outcomes[refusal ? "refused" : "adopted"]++;
    await rig.underCalls({ least: 20 * MILLISECOND, within_ms: 100 });
    await rig.simulation.replace("near", first.of("near"));
  }
  expect(Math.min(outcomes.refused, outcomes.adopted)).toBeGreaterThan(10);
  const { ranTwice } = await rig.tally();
  rig.send();
  await rig.tally();
  expect([ranTwice, rig.verdicts.at(-1), rig.boots("near")]).toEqual([0, "right", 1]);
});
