// What someone on a network, or in charge of one node, can and cannot do. `near` calls `far`
// through `middle`.

import { accessOf, idOf, sessionTerms } from "@ambience/manifest-model";
import { describe, expect, test } from "vitest";
import { eavesdrop, inject, kindOf } from "../support/eavesdropper.ts";
import { keyring, planOf, simulate, wasmImagesOf } from "../support/projects.ts";
import { seconds, trial } from "../support/trial.ts";

const secret = "meet me at noon";

function cluster({ security = "", wire = "worker", kind = "udp" } = {}) {
  return trial(`format: 1
networks: { first: { kind: ${kind} }, second: { kind: ${kind} } }
nodes:
  near: { platform: nodejs, networks: [first] }
  middle: { platform: nodejs, networks: [first, second] }
  far: { platform: nodejs, networks: [second], security: { ${security} } }
instances:
  front: { service: front, in: near, deps: { worker: ${wire} } }
  worker: { service: worker, in: far }
`);
}

async function overhear(files, images?) {
  const frames = [];
  const run = await simulate(files, 1, images, { onFrame: (frame) => frames.push(frame) });
  return {
    ...run,
    frames,
    inject: (frame) => inject(run.simulation, frame),
    forwarded: () => frames.filter(({ from }) => from === "middle"),
  };
}

const textOf = (frames) => Buffer.concat(frames.map(({ bytes }) => bytes)).toString("latin1");

describe.each([
  { security: "", terms: 0, onTheWire: false, withTheKey: true },
  { security: "encrypt: false", terms: sessionTerms.inClear, onTheWire: true, withTheKey: false },
  {
    security: "forward_secrecy: true",
    terms: sessionTerms.forwardSecret,
    onTheWire: false,
    withTheKey: false,
  },
])("with security { $security }", ({ security, terms, onTheWire, withTheKey }) => {
  const files = cluster({ security });

  test(`a forwarder ${onTheWire ? "reads" : "cannot read"} a call or its reply`, async () => {
    const { call, forwarded } = await overhear(files);
    expect(await call("front.shout", { text: secret })).toContain(secret);
    for (const kind of ["request", "reply"]) {
      const heard = textOf(forwarded().filter((frame) => kindOf(frame) === kind));
      expect(heard.length).toBeGreaterThan(secret.length);
      expect(heard.includes(secret)).toBe(onTheWire);
    }
  });

  test(`a key stolen later ${withTheKey ? "decrypts" : "does not decrypt"} a recording`, async () => {
    const { call, forwarded, simulation } = await overhear(files);
    await call("front.shout", { text: secret });
    const pairKey = simulation.keyring.exchangeKey("far", idOf("near"), terms);
    expect(eavesdrop(forwarded(), pairKey).split(secret).length - 1).toBe(withTheKey ? 2 : 0);
  });

  test("no frame is accepted with any one bit flipped, and each is without", async () => {
    const { begin, call, forwarded, simulation } = await overhear(files);
    // Time stands still while the real frame is on its last hop, so every altered one comes first.
    const judge = (frame) => {
      let judged: string;
      simulation.injectFrame(frame, ({ verdict }) => {
        judged = verdict;
      });
      return judged;
    };
    const answer = begin("front.count", {}, seconds(60));
    for (const kind of ["hello", "welcome", "request", "reply"]) {
      const next = () => forwarded().find((frame) => kindOf(frame) === kind);
      while (!next() && simulation.micros < seconds(60)) simulation.tick(seconds(60));
      const frame = next();
      expect(frame, kind).toBeDefined();
      const verdicts = new Set();
      for (let bit = 0; bit < 8 * frame.bytes.length; bit++) {
        const bytes = frame.bytes.slice();
        bytes[bit >> 3] ^= 1 << (bit & 7);
        verdicts.add(judge({ ...frame, bytes }));
      }
      expect([...verdicts], kind).toContain("forged");
      expect([...verdicts], kind).not.toContain("accepted");
      expect(judge(frame), kind).toBe("accepted");
    }
    await simulation.wait(seconds(1));
    expect([await answer, await call("worker.count")]).toEqual([1, 2]);
  });

  test("a recorded conversation runs nothing, in this boot or after any reboot", async () => {
    const { call, frames, inject, simulation } = await overhear(files);
    expect(await call("front.count")).toBe(1);
    const recorded = frames.filter(({ from }) => from === "near");
    const replay = async () => {
      const verdicts = [];
      for (const frame of recorded) verdicts.push([kindOf(frame), await inject(frame)]);
      return Object.fromEntries(verdicts);
    };
    expect(await replay()).toEqual({ hello: "replayed", request: "replayed" });
    await simulation.restart("near");
    expect(await call("front.count")).toBe(2);
    // The old hello is welcomed, but under a new key.
    expect(await replay()).toEqual({ hello: "accepted", request: "forged" });
    await simulation.restart("far");
    expect(await replay()).toEqual({ hello: "accepted", request: "forged" });
    expect(await call("worker.count")).toBe(1);
  });
});

test("a hello that is replayed to its server's next boot does not cut its client off", async () => {
  const { call, frames, inject, simulation } = await overhear(cluster());
  await call("front.count");
  await simulation.restart("far");
  expect(await inject(frames.find((frame) => kindOf(frame) === "hello"))).toBe("accepted");
  await simulation.wait(seconds(1));
  expect(await call("front.count")).toBe(1);
});

describe("a call that has run, and whose reply was kept back, does not run in the next boot", () => {
  /** The call reaches `far`, which then restarts. Until the heal, `near` hears nothing of either. */
  async function runAndRestart({ begin, forwarded, inject, simulation }) {
    const request = () => forwarded().find((frame) => kindOf(frame) === "request");
    const answer = begin("front.count", {}, seconds(60));
    for (let ticks = 0; ticks < 100 && !request(); ticks++) simulation.tick(Infinity);
    simulation.cut("first");
    await inject(request());
    await simulation.restart("far");
    return { answer, request: request() };
  }

  test.each(["udp", "websocket", "serial"])("if it is replayed over %s", async (kind) => {
    const run = await overhear(cluster({ kind }));
    await run.simulation.wait(seconds(1));
    run.frames.length = 0;
    const { answer, request } = await runAndRestart(run);
    await run.simulation.wait(seconds(1));
    run.simulation.heal("first");
    await run.inject(request);
    await run.simulation.wait(seconds(5));
    expect([await answer, await run.call("worker.count")]).toEqual(["error crashed", 1]);
  });

  test("if its client is shown a refusal that an earlier, long-lived boot made", async () => {
    const run = await overhear(cluster());
    const { frames, inject, simulation } = run;
    await simulation.wait(seconds(100));
    simulation.cut("second");
    await simulation.restart("near");
    await simulation.wait(10_000);
    // A hello shows its session's id, so anyone can ask to be told that this is unknown.
    const hello = frames.findLast((frame) => kindOf(frame) === "hello");
    const bytes = hello.bytes.slice();
    bytes.set([1, 1], 1);
    await inject({ ...hello, network: "second", from: "middle", to: "far", bytes });
    const stale = frames.findLast((frame) => kindOf(frame) === "stale");
    await simulation.restart("far");
    simulation.heal("second");
    await simulation.wait(seconds(1));

    frames.length = 0;
    const { answer } = await runAndRestart(run);
    const shown = { ...stale, network: "first", from: "middle", to: "near" };
    expect(await inject(shown)).toBe("accepted");
    simulation.heal("first");
    await simulation.wait(seconds(5));
    expect([await answer, await run.call("worker.count")]).toEqual(["error crashed", 1]);
  });
});

test("no two nodes hold the same key", () => {
  const plan = planOf(cluster());
  const keys = plan.nodes.flatMap((node) =>
    Buffer.from(accessOf(plan, node).keys(keyring)).toString("hex").match(/.{64}/g),
  );
  expect(keys).toHaveLength(7);
  expect(new Set(keys).size).toBe(keys.length);
});

test("a node that is reprogrammed, keys and all, gets no more than it was granted", async () => {
  const granted = cluster({ wire: "{ to: worker, allow: [count] }" });
  const honest = await simulate(granted);
  expect(await honest.call("front.count")).toBe(1);
  expect(await honest.call("front.nap", { ms: 1 })).toBe("error denied");

  // A simulation stamps the keys of its own plan into whatever image it is given.
  const images = await wasmImagesOf(granted);
  images.set("near", (await wasmImagesOf(cluster())).get("near"));
  const rogue = await simulate(granted, 1, images);
  expect(await rogue.call("front.nap", { ms: 1 })).toBe("error denied");
  // `front` also naps once as it starts.
  const denial = expect.stringMatching(/^Denied worker\.nap to near\. .* altered/);
  expect(rogue.logs()).toEqual([denial, denial]);
});

test("a client cannot talk its server out of encrypting", async () => {
  const images = await wasmImagesOf(cluster());
  images.set("near", (await wasmImagesOf(cluster({ security: "encrypt: false" }))).get("near"));
  const { call, frames, logs } = await overhear(cluster(), images);
  expect(await call("front.shout", { text: secret })).toBe("error timeout");
  expect(frames.map(kindOf)).not.toContain("reply");
  expect(logs()[0]).toMatch(
    /^Dropped a packet on second, for a call from near, that fails its check/,
  );
});
