import assert from "node:assert/strict";
import { AmbienceError, type CounterClient, MirrorClient, type Parcel } from "./hall.ts";
import { ClassClient } from "./names.ts";

const [url = "", token = "", heldToken = "", identity = "", impostor = ""] = process.argv.slice(2);
// Awaiting it shows that the procedure `then` has not made it a promise.
const mirror = await new MirrorClient({ url, token: `${token}\n` });

const counter: CounterClient = mirror;
assert.equal(await counter.reset(), undefined);
assert.equal(await counter.count(), 1);
assert.equal(await new ClassClient({ url, token }).count(), 2);

const reals = [NaN, Infinity, -Infinity, -0, 5e-324, Number.MAX_VALUE, 1e20, 0.1 + 0.2];
for (const numbers of [
  { small: -128, count: 2 ** 32 - 1, low: -(2n ** 63n), high: 2n ** 64n - 1n, reals, real: 0.1 },
  { small: 127, count: 0, low: 2n ** 53n + 1n, high: 0n, reals: [], real: -Infinity },
]) {
  assert.deepEqual(await mirror.numbers({ numbers }), numbers);
}

const parcel: Parcel = {
  from: 'é"\\\n\0🌱 12345678901234567890',
  self: true,
  list: [-1, 1],
  shades: ["None", null, "class"],
  constructor: { none: {} },
  // biome-ignore lint/suspicious/noThenProperty: the name is what is tested
  then: { some: 2n ** 64n - 1n },
  kind: "some",
  boxed: {},
  toString: null,
};
assert.deepEqual(await mirror.parcel({ parcel }), { ...parcel, note: null });
assert.deepEqual(await mirror.list({ bytes: Uint8Array.of(0, 255) }), [0, 255]);
assert.equal(await mirror.then_({ from: "", within: 0 }), 0);
assert.equal(await mirror.then_({ from: "" }), null);

async function failure(call: Promise<unknown>): Promise<string> {
  const thrown = await call.catch((error: unknown) => error);
  assert(thrown instanceof AmbienceError);
  return [thrown.status, thrown.error, thrown.reason ?? thrown.field ?? []].flat().join(" ");
}
const held = { url: new URL(url).origin, instance: "mirror", token: heldToken };
assert.equal(await failure(new MirrorClient(held).count()), "403 denied identity");
assert.equal(await new MirrorClient({ ...held, identity }).count(), 3);
assert.equal(await failure(mirror.fail()), "500 failed");
assert.equal(await failure(mirror.nap({ milliseconds: 60_000 }, { withinMs: 50 })), "504 timeout");
assert.equal(await failure(mirror.list({ bytes: [1, 256] })), "400 bad_request bytes[1]");
await assert.rejects(mirror.count({ signal: AbortSignal.abort() }), { name: "AbortError" });
assert.throws(() => new MirrorClient({ url, token: "two words" }), /one word/);

const elsewhere = new MirrorClient({ url: impostor, token });
assert.equal(await failure(elsewhere.reset()), "307 bad_reply");
assert.equal(await failure(elsewhere.fail()), "0 unreachable");
assert.equal(await failure(elsewhere.count()), "200 incompatible");

export async function refusedByTheTypeChecker() {
  // @ts-expect-error An argument is missing.
  await mirror.nap({});
  // @ts-expect-error A 64-bit integer is a bigint.
  await mirror.parcel({ parcel: { ...parcel, note: 1 } });
  // @ts-expect-error There is no such member.
  await mirror.parcel({ parcel: { ...parcel, shades: ["dark"] } });
  // @ts-expect-error The result may be null.
  (await mirror.then_({ from: "" })).toFixed();
  // @ts-expect-error The base has no such procedure.
  await counter.fail();
}

console.log("done");
