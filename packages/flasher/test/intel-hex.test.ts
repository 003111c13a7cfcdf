import fc from "fast-check";
import MemoryMap from "nrf-intel-hex";
import { expect, test } from "vitest";
import { toIntelHex } from "../src/index.ts";

test("starts a new segment at a 64 KiB boundary", () => {
  expect(toIntelHex(0x9000_fffe, Uint8Array.of(1, 2, 0xab))).toBe(
    ":0200000490006A\n:02FFFE000102FE\n:02000004900169\n:01000000AB54\n:00000001FF\n",
  );
});

test("an independent parser reads the same bytes at the same address", () => {
  // That parser stops at 2 GiB.
  const nearBoundary = fc
    .tuple(fc.nat(0x7ffe), fc.nat(300))
    .map(([segment, before]) => segment * 0x1_0000 + 0xffff - before);
  const bytes = fc.uint8Array({ minLength: 1, maxLength: 600, size: "max" });
  fc.assert(
    fc.property(nearBoundary, bytes, (address, data) => {
      expect([...MemoryMap.fromHex(toIntelHex(address, data))]).toEqual([[address, data]]);
    }),
    { seed: 1 },
  );
});

test.each([-1, 0.5, 2 ** 32 - 1])("refuses two bytes at %d", (address) => {
  expect(() => toIntelHex(address, new Uint8Array(2))).toThrow(RangeError);
});
