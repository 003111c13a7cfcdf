// What needs no board. emulated.slow.test.ts has the rest.

import { expect, test } from "vitest";
import { build, keyring, planOf, simulate } from "../../../../kernel/test/support/projects.ts";
import { trial } from "../../../../kernel/test/support/trial.ts";
import { fileOf } from "../../../../kernel/test/update/packages.ts";
import { boardStatus, describeUpdate, sealUpdate, updateBoard } from "../../src/boards/index.ts";

const manifest = `format: 1
networks:
  usb: { kind: serial }
  air: { kind: radio }
nodes:
  hub: { platform: nodejs, networks: [usb] }
  near: { platform: microbit-v2, networks: [usb, air] }
  far: { platform: microbit-v2, networks: [air], updates: true }
instances:
  worker: { service: worker, in: far, config: { suffix: "?!" } }
`;
const plan = planOf(trial(manifest));
const secret = Buffer.from("a key in the table, ".repeat(100));
const request = { keyring, plan, node: "far", image: fileOf("far", [secret, secret]), revoked: [] };
const sealed = sealUpdate({ ...request, sequence: 7 });

test("a package says what it is, hides its image, and is the same each time", () => {
  expect(describeUpdate(sealed)).toMatchObject({ sequence: 7, trialMicros: 60e6 });
  expect(Buffer.from(sealed).includes("a key")).toBe(false);
  expect(sealUpdate({ ...request, sequence: 7 })).toEqual(sealed);
  expect(sealUpdate({ ...request, sequence: 8 }).slice(-32)).not.toEqual(sealed.slice(-32));
});

test.each([
  [{ sequence: 0 }, "from 1 to"],
  [{ sequence: 2 ** 32 }, "from 1 to"],
  [{ node: "near" }, "no board 'near' that has 'updates'"],
  [{ image: secret }, "not built with 'updates'"],
  [{ image: fileOf("near", [secret, secret]) }, "not that of 'far'"],
  [{ revoked: Array(33).fill({ instance: "worker", id: "00".repeat(8) }) }, "room for 32"],
])("nothing is sealed from a wrong request: %#", (change, words) => {
  expect(() => sealUpdate({ ...request, sequence: 1, ...change })).toThrow(words);
});

test.each([
  [sealed.slice(0, -1), "damaged"],
  [sealed.with(17, 1), "damaged"],
  [new Uint8Array(3), "damaged"],
  [sealed.with(4, 2), "newer_format"],
])("a file that is no whole package is not carried: %#", async (file, code) => {
  const call = () => expect.unreachable();
  expect(await updateBoard(call, plan, "far", file)).toMatchObject({ outcome: "refused", code });
});

test("a simulated board runs its services, and is reached, but has no slots", async () => {
  const { simulation, call } = await simulate(trial(manifest));
  expect(await call("worker.shout", { text: "hey" })).toBe("hey?!");
  const calls = simulation.call.bind(simulation);
  expect(await updateBoard(calls, plan, "far", sealed)).toMatchObject({ code: "no_updater" });

  await simulation.cut("air");
  expect(await boardStatus(calls, plan, "far")).toBeUndefined();
  const hasty = sealUpdate({ ...request, sequence: 7, trialMicros: 7.5e6 });
  expect(await updateBoard(calls, plan, "far", hasty)).toEqual({
    outcome: "unreachable",
    code: "silent",
    reason: "'far' has not answered for 21 s.",
  });
});

test("an image is held to the size of a slot", async () => {
  const source = "services/worker/worker.cpp";
  const bulk = 'extern "C" [[gnu::used, gnu::retain]] const char bulk[250000] = {1};';
  const files = trial(manifest, { [source]: `${trial(manifest).get(source)}\n${bulk}\n` });
  expect((await build(files, { nodes: ["far"] })).diagnostics).toMatchObject([
    { code: "image-too-big", message: expect.stringContaining("in each of the two slots") },
  ]);
});
