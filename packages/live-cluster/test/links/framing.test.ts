// The serial and XBee links in C++ and in TypeScript, against each other and against Digi's library.

import { execFileSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { idOf } from "@ambience/manifest-model";
import { compileNative } from "@ambience/toolchain";
import { type ByteStream, SerialLine, SerialLink, XBeeLine, XBeeLink } from "@ambience/wasm-node";
import fc from "fast-check";
import { beforeAll, expect, test, vi } from "vitest";
import { XBeeAir } from "../../src/wires/xbee-air.ts";

/** Names whose addresses, 137D and 7E11, are made of bytes that must be escaped. */
const [alice, bob] = ["n27949", "n47873"];
const payload = "7e7d1113205e00ff0102036b";

/** What the Python package digi-xbee 1.5.0 gives for these packets, with `output(escaped=True)`. */
const digi = {
  setAliceAddress: "7e000608014d597d337d5dc0",
  setBobAddress: "7e000608014d597d5e7d31c1",
  addressIsSet: "7e000588014d5900d0",
  wasReset: "7e00028a0075",
  payloadToBob: "7e007d3101017d5e7d31007d5e7d5d7d317d33205e00ff0102036b61",
  firstWasSent: "7e000389010075",
  payloadFromAlice: "7e007d31817d337d5d28007d5e7d5d7d317d33205e00ff0102036bb9",
  hiToBobWithId: "7e000701077d5e7d3100686997",
  hiFromAlice: "7e0007817d337d5d28006869f5",
  delivered: "7e00038907006f",
  notAcknowledged: "7e00038907016e",
  tooLarge: "7e0003890774fb",
};

const bytesOf = (hex: string) => Buffer.from(hex, "hex");
const hexOf = (bytes: Iterable<number>) => Buffer.from([...bytes]).toString("hex");

let echoProgram = "";
beforeAll(async () => {
  const folder = await mkdtemp(join(tmpdir(), "ambience-test-"));
  const near = (path: string) => fileURLToPath(new URL(path, import.meta.url));
  const parts = [
    "node/links/serial_line",
    "node/links/xbee_api",
    "node/links/xbee_link",
    "link-echo",
  ];
  const unit = join(folder, "unit.cpp");
  await writeFile(unit, parts.map((part) => `#include "${part}.cpp"\n`).join(""));
  echoProgram = join(folder, "link-echo");
  const includes = [near("../../../../kernel"), near("../support")];
  await compileNative({ sources: [unit], includes, output: echoProgram });
  return () => rm(folder, { recursive: true });
});

function echoInCpp(kind: string, node: string, input: string, thenWaitMs = 0): string {
  const words = kind === "xbee" ? [kind, String(idOf(node)), String(1000 * thenWaitMs)] : [kind];
  return hexOf(execFileSync(echoProgram, words, { input: bytesOf(input) }));
}

function echoInTypeScript(kind: string, node: string, input: string, thenWaitMs = 0): string {
  vi.useFakeTimers();
  let output = "";
  let feed = (_bytes: Uint8Array) => {};
  const stream: ByteStream = {
    write: (bytes) => (output += hexOf(bytes)),
    onBytes: (listener) => (feed = listener),
    close() {},
  };
  const echo = (neighbour: string, frame: Uint8Array) => link.send(neighbour, frame);
  const link =
    kind === "xbee"
      ? new XBeeLink(stream, node, [alice, bob], echo)
      : new SerialLink(stream, bob, echo);
  for (const byte of bytesOf(input)) feed(Uint8Array.of(byte));
  vi.advanceTimersByTime(thenWaitMs);
  link.close();
  vi.useRealTimers();
  return output;
}

const fromBob = (frame: Iterable<number>) =>
  hexOf(XBeeLine.encode([0x81, 0x7e, 0x11, 40, 0, ...frame]));
/** `index` counts the frames that the link has given its module. */
const idAt = (index: number) => (index % 255) + 1;
const toBob = (frame: Iterable<number>, index: number) =>
  hexOf(XBeeLine.encode([1, idAt(index), 0x7e, 0x11, 0, ...frame]));
const reportOn = (index: number, status = 0) => hexOf(XBeeLine.encode([0x89, idAt(index), status]));
const languages = [
  ["C++", echoInCpp],
  ["TypeScript", echoInTypeScript],
] as const;

test.each(languages)("the XBee link in %s speaks as Digi's library does", (_, echo) => {
  const { setAliceAddress, setBobAddress, addressIsSet, payloadToBob } = digi;
  const arrival = fromBob(bytesOf(payload));
  expect(echo("xbee", alice, addressIsSet + arrival)).toBe(setAliceAddress + payloadToBob);
  expect(echo("xbee", bob, addressIsSet + digi.payloadFromAlice)).toBe(
    setBobAddress + hexOf(XBeeLine.encode([1, 1, 0x13, 0x7d, 0, ...bytesOf(payload)])),
  );
  // It sets the address again until that is confirmed, and after a reset.
  expect(echo("xbee", alice, arrival)).toBe(setAliceAddress.repeat(2) + payloadToBob);
  expect(echo("xbee", alice, addressIsSet + digi.wasReset)).toBe(setAliceAddress.repeat(2));
});

test.each(languages)(
  "in %s, an XBee is given a frame only when it has sent the last",
  (_, echo) => {
    const sentAfter = (input: string, waitMs = 0) =>
      echo("xbee", alice, digi.addressIsSet + input, waitMs).slice(digi.setAliceAddress.length);
    const burst = Array.from({ length: 40 }, (_, index) => fromBob([index])).join("");
    const first = toBob([0], 0);
    expect(sentAfter(burst)).toBe(first);
    expect(sentAfter(burst + reportOn(5))).toBe(first);
    expect(sentAfter(burst, 199)).toBe(first);
    expect(sentAfter(burst, 200)).toBe(first + toBob([8], 1));
    // It has kept the newest 32, and a failure is a report too.
    expect(sentAfter(burst + digi.firstWasSent)).toBe(first + toBob([8], 1));
    expect(sentAfter(burst + reportOn(0, 1))).toBe(first + toBob([8], 1));
  },
);

const special = fc.constantFrom(0x7e, 0x7d, 0x11, 0x13, 0xc0, 0xdb, 0xdc, 0xdd, 0);
const someBytes = fc.array(fc.oneof(special, fc.nat(255)), { maxLength: 100, size: "max" });
const noisyFrames = fc.sample(fc.tuple(someBytes, someBytes), { seed: 1, numRuns: 300 });

test.each(languages)("the links in %s read every frame, whatever noise came before", (_, echo) => {
  const packet = (frame: Iterable<number>) =>
    hexOf(SerialLine.encode("link", Uint8Array.from(frame)));
  const sent = (encode: typeof toBob) =>
    noisyFrames.map(([noise, frame], at) => hexOf(noise) + encode(frame, at)).join("");
  const echoed = (encode: typeof toBob) =>
    noisyFrames.map(([, frame], at) => encode(frame, at)).join("");
  const reported: typeof toBob = (frame, at) => fromBob(frame) + reportOn(at);
  expect(echo("serial", alice, sent(packet))).toBe(echoed(packet));
  expect(echo("xbee", alice, digi.addressIsSet + sent(reported))).toBe(
    digi.setAliceAddress + echoed(toBob),
  );
});

test.each(languages)("in %s, a damaged or oversized XBee frame is lost alone", (_, echo) => {
  const sound = bytesOf(fromBob([1, 2, 3]));
  const damaged = Array.from({ length: 8 * sound.length }, (_, bit) =>
    hexOf(sound.map((byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte))),
  );
  const unfit = [...damaged, fromBob(Array(124).fill(0)), "7e0000ff", "7e0001817e"];
  const input = unfit.map((frame, at) => frame + fromBob([9]) + reportOn(at)).join("");
  expect(echo("xbee", alice, digi.addressIsSet + input)).toBe(
    digi.setAliceAddress + unfit.map((_, at) => toBob([9], at)).join(""),
  );
});

test("the modelled modules answer as Digi's library expects", () => {
  const air = new XBeeAir();
  let heard = ["", "", ""];
  const modules = heard.map((_, at) => air.addModule((bytes) => (heard[at] += hexOf(bytes))));
  const tell = (module: number, hex: string) => {
    heard = ["", "", ""];
    modules[module].fromHost(bytesOf(hex));
    return heard;
  };
  expect(tell(0, digi.setAliceAddress)).toEqual([digi.addressIsSet, "", ""]);
  expect(tell(0, digi.hiToBobWithId)).toEqual([digi.notAcknowledged, "", ""]);
  tell(1, digi.setBobAddress);
  expect(tell(0, digi.hiToBobWithId)).toEqual([digi.delivered, digi.hiFromAlice, ""]);
  expect(tell(0, digi.payloadToBob)).toEqual([digi.firstWasSent, digi.payloadFromAlice, ""]);
  const unreported = XBeeLine.encode([1, 0, 0x7e, 0x11, 0, ...bytesOf(payload)]);
  expect(tell(0, hexOf(unreported))).toEqual(["", digi.payloadFromAlice, ""]);
  expect(tell(0, digi.hiToBobWithId.replace(/97$/, "98"))).toEqual(["", "", ""]);
  const oversized = XBeeLine.encode([1, 7, 0x7e, 0x11, 0, ...Array(101).fill(0)]);
  expect(tell(0, hexOf(oversized))).toEqual([digi.tooLarge, "", ""]);

  air.isCut = true;
  expect(tell(0, digi.hiToBobWithId)).toEqual([digi.notAcknowledged, "", ""]);
  air.isCut = false;
  modules[1].reset();
  expect(heard[1]).toBe(digi.wasReset);
  expect(tell(0, digi.hiToBobWithId)).toEqual([digi.notAcknowledged, "", ""]);
});
