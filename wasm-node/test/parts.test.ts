import fc from "fast-check";
import { expect, test } from "vitest";
import { loadImage } from "../src/host/image.ts";
import { Memory } from "../src/host/memory.ts";
import { SerialLine } from "../src/live/serial-line.ts";
import { Medium } from "../src/simulation/medium.ts";
import { Random } from "../src/simulation/random.ts";
import { Alarm, Timeline } from "../src/simulation/timeline.ts";

const seeded = { seed: 1 };

test("the timeline runs events by time, and ties in the order given", () => {
  const property = fc.property(fc.array(fc.nat(20), { maxLength: 100 }), (times) => {
    const timeline = new Timeline();
    const ran: number[] = [];
    for (const [index, micros] of times.entries()) timeline.at(micros, () => ran.push(index));
    while (timeline.step());
    expect(ran).toEqual([...times.keys()].sort((a, b) => times[a] - times[b]));
  });
  fc.assert(property, seeded);
});

test("an alarm rings once, at the soonest time that it was given since it was cancelled", () => {
  const change = fc.tuple(fc.nat(30), fc.option(fc.nat(20), { nil: undefined }));
  const property = fc.property(fc.array(change, { maxLength: 200, size: "max" }), (changes) => {
    const timeline = new Timeline();
    const rang: number[][] = [];
    const alarms = Array.from(
      { length: 31 },
      (_, which) => new Alarm(() => rang.push([which, timeline.now])),
    );
    const due = new Map<number, number>();
    for (const [which, micros] of changes) {
      if (micros === undefined) timeline.cancel(alarms[which]);
      else timeline.ringBy(micros, alarms[which]);
      if (micros >= due.get(which)) continue;
      due.delete(which);
      if (micros !== undefined) due.set(which, micros);
    }
    while (timeline.step());
    expect(rang).toEqual([...due].sort(([, a], [, b]) => a - b));
  });
  fc.assert(property, seeded);
});

test("a copy between memories is whole or nothing, at any alignment, also after they grow", () => {
  const PAGE = 65_536;
  const [wasm, source, target] = [
    new WebAssembly.Memory({ initial: 0 }),
    new Memory(),
    new Memory(),
  ];
  source.moveTo(wasm);
  wasm.grow(1);
  new Uint8Array(wasm.buffer).set(Array.from({ length: PAGE }, (_, at) => 1 + (at % 251)));
  const near = (edge: number) => fc.integer({ min: -8, max: 8 }).map((by) => edge + by);
  const address = fc.oneof(near(0), near(PAGE - 256));
  const size = fc.oneof(near(0), near(256));
  const property = fc.property(address, address, size, (from, to, count) => {
    target.moveTo(new ArrayBuffer(PAGE));
    const fits = count >= 0 && [from, to].every((at) => at >= 0 && at + count <= PAGE);
    const expected = Buffer.alloc(PAGE);
    if (fits) expected.set(new Uint8Array(wasm.buffer, from, count), to);
    expect(source.copyTo(target, from, to, count)).toBe(fits);
    expect(expected.equals(target.bytes)).toBe(true);
  });
  fc.assert(property, { ...seeded, numRuns: 2000 });
});

test("a serial line gives back each packet, whatever noise came before it", () => {
  const bytes = fc.array(fc.oneof(fc.constantFrom(0xc0, 0xdb, 0xdc, 0xdd), fc.nat(255)));
  const property = fc.property(fc.array(fc.tuple(bytes, bytes)), (pairs) => {
    const read: number[][] = [];
    const line = new SerialLine((_, payload) => read.push([...payload]));
    for (const [noise, payload] of pairs) {
      const sent = [...noise, ...SerialLine.encode("link", Uint8Array.from(payload))];
      for (const byte of sent) line.receive(Uint8Array.of(byte));
    }
    expect(read).toEqual(pairs.map(([, payload]) => payload));
  });
  fc.assert(property, seeded);
});

const quiet = { kind: "udp", mtu: 100, bitsPerSecond: 8e6, latencyMicros: 500, jitterMicros: 0 };
const medium = (settings = {}) =>
  new Medium({ ...quiet, loss: 0, duplicate: 0, ...settings }, new Random(1, 1));

test("frames queue behind each other, and one over the MTU is lost", () => {
  const network = medium();
  const arrivals = [100, 100, 101].map((bytes) => network.arrivals(1, 2, bytes, 0));
  expect(arrivals).toEqual([[600], [700], []]);
});

test("a network loses and repeats frames at the rates that it is given", () => {
  const network = medium({ loss: 0.1, duplicate: 0.5 });
  const copies = Array.from(
    { length: 10_000 },
    (_, at) => network.arrivals(1, 2, 1, at * 10).length,
  );
  expect(copies.filter((count) => count === 0).length / 10_000).toBeCloseTo(0.1, 1);
  expect(copies.filter((count) => count === 2).length / 10_000).toBeCloseTo(0.45, 1);
});

test("a fault of one node's link strikes both ways, and spares the other nodes", () => {
  const network = medium();
  network.impairments.set(undefined, { latencyMicros: 1000 });
  network.impairments.set(2, "cut").set(3, { latencyMicros: 9000 });
  const latency = (from: number, to: number) => network.conditionsBetween(from, to)?.latencyMicros;
  expect([latency(1, 2), latency(2, 3)]).toEqual([undefined, undefined]);
  expect([latency(1, 3), latency(3, 1), latency(1, 4)]).toEqual([9000, 9000, 1000]);
});

test("a module that is no image, or an image of a later format, is refused", async () => {
  const section = (name: string, ...content: number[]) => [
    ...[0, 1 + name.length + content.length, name.length],
    ...[...Buffer.from(name), ...content],
  ];
  const empty = [...Buffer.from("\0asm"), 1, 0, 0, 0];
  const later = [...empty, ...section("ambience.format", 3), ...section("ambience.table", 0)];
  await expect(loadImage(Uint8Array.from(empty))).rejects.toThrow("not an Ambience image");
  await expect(loadImage(Uint8Array.from(later))).rejects.toThrow("has format 3");
});
