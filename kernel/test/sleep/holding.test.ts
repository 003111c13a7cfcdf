import { idOf } from "@ambience/manifest-model";
import { describe, expect, test } from "vitest";
import { eavesdrop } from "../support/eavesdropper.ts";
import { trial } from "../support/trial.ts";
import { fieldOf, watched, withByte } from "./field.ts";

const near = (value: number) => expect.closeTo(value, 0);
const marks = (count: number, from = 1) => Array.from({ length: count }, (_, at) => from + at);

describe.each(["near", "hub"] as const)("a call from %s", (client) => {
  test("is held until the check-in, for a few frames", async () => {
    const field = await watched(fieldOf({ client }));
    const answer = field.ask("count");
    await field.until(19.9);
    expect(await field.listed()).toMatchObject({ waiting: 1 });
    expect(field.frames.filter(({ network }) => network === "air")).toEqual([]);
    await field.until(29);
    expect(await answer).toEqual({ gave: 1, at: expect.closeTo(20, 1) });
    expect(field.sent("near", "request").length).toBeLessThanOrEqual(4);
    expect(field.events.filter(({ type }) => type === "held")).toMatchObject([
      { node: "hub", sleeper: "far", outcome: "delivered", heldMicros: expect.closeTo(8e6, -5) },
    ]);
  });

  test("has its handshake, its fragments and its reply in one waking", async () => {
    const field = await watched(fieldOf({ client }));
    await field.simulation.restart("far");
    const answer = field.begin("front.round_trip", { size: 6000 }, 60e6);
    await field.until(23.5);
    expect(await answer).toBe(true);
    expect(field.sent("far", "welcome")).toHaveLength(1);
  });
});

test("a held request is delivered though its client can no longer be reached", async () => {
  const field = await watched(fieldOf());
  const answer = field.ask("mark", { id: 7 });
  await field.until(13);
  await field.simulation.cut("line");
  await field.until(25);
  expect(field.logs()).toEqual(["mark 7"]);
  await field.simulation.heal("line");
  await field.until(31);
  expect(await answer).toEqual({ gave: 1, at: near(30) });
  expect(field.logs()).toEqual(["mark 7"]);
});

test("neither the holder's frames nor its keys give away what it holds", async () => {
  const field = await watched(fieldOf());
  await field.simulation.restart("near");
  const answer = field.ask("shout", { text: "a secret word" });
  await field.until(21);
  expect((await answer).gave).toBe("a secret word?!");
  for (const { bytes } of field.frames) expect(Buffer.from(bytes).includes("secret")).toBe(false);
  const { keyring } = field.simulation;
  const [near, far] = ["near", "far"].map((name) => idOf(name));
  const ofHolder = [near, far].map((id) => keyring.exchangeKey("hub", id, 128));
  const onLine = field.frames.filter(({ network }) => network === "line");
  for (const key of [keyring.nodeRoot("hub"), ...ofHolder]) expect(eavesdrop(onLine, key)).toBe("");
  expect(eavesdrop(onLine, keyring.exchangeKey("far", near, 0))).toContain("a secret word");
});

describe("a deadline", () => {
  test("that passes in the queue drops the request, and a copy of it is not held anew", async () => {
    const field = await watched(fieldOf());
    const answer = field.ask("mark", { id: 1 }, 3);
    await field.until(18);
    expect(await answer).toEqual({ gave: "timeout", at: near(15) });
    expect(await field.listed()).toMatchObject({ waiting: 0 });
    const [request] = field.sent("near", "request");
    expect(await field.inject(request)).toBe("replayed");
    await field.until(20.01);
    expect(await field.inject(request, { network: "air", to: "far" })).toBe("forged");
    await field.until(35);
    expect(field.logs()).toEqual([]);
    expect(field.sent("hub", "request").filter(({ to }) => to === "far")).toEqual([]);
  });

  test("is inherited less the time that was spent in the queue", async () => {
    const field = await watched(fieldOf());
    void field.ask("nap", { ms: 3000 }, 10);
    await field.until(13);
    await field.simulation.cut("line");
    await field.until(29);
    // With its 10 s intact, the nap would have ended well at 23 s.
    const replies = field.sent("far", "reply");
    expect(replies).not.toEqual([]);
    expect(replies.filter(({ bytes }) => bytes[4] === 0)).toEqual([]);
    const sent = field.sent("hub", "request").at(-1).bytes;
    expect(Buffer.from(sent).readUInt32LE(sent.length - 12)).toBeCloseTo(8000, -2);
  });

  test("cannot be lengthened by changing the holder's stamp", async () => {
    const field = await watched(fieldOf());
    void field.ask("mark", { id: 1 });
    await field.until(20);
    await field.untilSent("hub", "request", 1);
    const [stamped] = field.sent("hub", "request");
    expect(await field.inject(withByte(stamped, stamped.bytes.length - 11, 0))).toBe("forged");
  });
});

describe("a full queue", () => {
  const shouts = (field, count: number) =>
    marks(count).map(() => field.ask("shout", { text: "x".repeat(900) }));

  test("leaves the rest with their client, which sends them at the check-in", async () => {
    const field = await watched(fieldOf());
    const answers = shouts(field, 8);
    await field.until(19);
    expect(field.events.some(({ outcome }) => outcome === "no room")).toBe(true);
    const { waiting } = await field.listed();
    expect(waiting).toBeGreaterThan(1);
    expect(waiting).toBeLessThan(8);
    await field.until(29);
    for (const { gave, at } of await Promise.all(answers)) {
      expect(gave).toHaveLength(902);
      expect(at).toBeLessThan(22);
    }
  });

  test("makes room for another client", async () => {
    const files = fieldOf();
    const second = "  second: { service: front, in: hub, deps: { worker: worker } }\n";
    files.set("deployment.yaml", files.get("deployment.yaml") + second);
    const field = await watched(files);
    shouts(field, 8);
    await field.until(13);
    const text = "y".repeat(900);
    void field.begin("second.shout", { text }, 60e6);
    await field.until(14);
    await field.simulation.cut("line");
    field.events.length = 0;
    await field.until(21);
    const delivered = field.events.filter(({ outcome }) => outcome === "delivered");
    expect(delivered.map(({ heldMicros }) => Math.round(heldMicros / 1e6))).toContain(7);
  });
});

describe("a check-in", () => {
  test("that is forged or replayed neither empties the queue nor counts as a sign of life", async () => {
    const field = await watched(fieldOf());
    await field.until(20.5);
    const checkIns = field.sent("far", "check-in");
    expect(checkIns).toHaveLength(2);
    const answer = field.ask("count");
    for (const at of [20.6, 25]) {
      await field.until(at);
      for (const frame of checkIns) {
        expect(await field.inject(frame)).toBe("out of date");
        expect(await field.inject(withByte(frame, 64))).toBe("forged");
      }
    }
    expect(await field.listed()).toMatchObject({ waiting: 1, is_awake: false });
    expect(Number((await field.listed()).seen_ms_ago)).toBeGreaterThan(5000);
    await field.until(31);
    expect(await answer).toEqual({ gave: 1, at: near(30) });
  });

  test("that was kept from the holder is of no use later", async () => {
    const field = await watched(fieldOf());
    await field.until(20);
    await field.untilSent("far", "check-in", 2);
    await field.simulation.cut("air");
    await field.until(23);
    expect(await field.inject(field.sent("far", "check-in")[1])).toBe("out of date");
    expect(Number((await field.listed()).seen_ms_ago)).toBeGreaterThan(12_000);
  });
});

test("a forged notice does not make a client wait", async () => {
  const field = await watched(fieldOf());
  void field.ask("count");
  await field.until(13);
  expect(await field.inject(withByte(field.sent("hub", "asleep")[0], 31, 0x7f))).toBe("forged");
});

test("a holder that restarts is given its calls again", async () => {
  const field = await watched(fieldOf());
  const answers = marks(3).map((id) => field.ask("mark", { id }));
  await field.until(15);
  await field.simulation.restart("hub");
  expect(await field.listed()).toMatchObject({ waiting: 0, was_seen: false });
  await field.until(21);
  expect(await Promise.all(answers)).toEqual(Array(3).fill({ gave: 1, at: near(20) }));
});

test("a sleeper that restarts runs no held call twice, and serves the next", async () => {
  const field = await watched(fieldOf());
  const answer = field.ask("mark", { id: 1 });
  await field.until(15);
  await field.simulation.restart("far");
  await field.until(17);
  expect((await answer).gave).toBe("crashed");
  const next = field.ask("mark", { id: 2 });
  await field.until(26);
  expect(await next).toEqual({ gave: 1, at: near(25) });
  expect(field.logs()).toEqual(["mark 2"]);
});

test.for(["radio", "xbee"])("over a lossy %s, every call is served once", async (air) => {
  const faults = "loss: 0.2, duplicate: 0.3, jitter: 5ms";
  for (const seed of marks(3)) {
    const field = await watched(fieldOf({ air, faults }), seed);
    const answers = [];
    for (const id of marks(20)) {
      answers.push(field.ask("mark", { id }, 100));
      await field.simulation.wait(1.7e6);
    }
    await field.until(150);
    expect((await Promise.all(answers)).map(({ gave }) => gave)).toEqual(Array(20).fill(1));
    expect(field.logs()).toHaveLength(20);
  }
});

describe("with two holders", () => {
  const twoWays = trial(`format: 1
networks:
  lan: { kind: udp }
  cheap: { kind: udp, cost: 1 }
  dear: { kind: xbee }
nodes:
  near: { platform: nodejs, networks: [lan] }
  hub: { platform: nodejs, networks: [lan, cheap] }
  spare: { platform: nodejs, networks: [lan, dear] }
  far: { platform: nodejs, networks: [cheap, dear], sleep: { every: 10s, awake: 50ms } }
instances:
  front: { service: front, in: near, deps: { worker: worker } }
  worker: { service: worker, in: far }
`);

  test.each([
    ["neither fails", undefined],
    ["the first is off", { type: "power-off", node: "hub" }],
    ["the first cannot hear the sleeper", { type: "cut", network: "cheap" }],
  ] as const)("a call is served once, at the next waking, when %s", async (_, fault) => {
    const field = await watched(twoWays);
    if (fault) field.simulation.inject(fault);
    const answer = field.ask("mark", { id: 1 });
    await field.until(29);
    expect(await answer).toEqual({ gave: 1, at: near(20.2) });
    expect(field.logs()).toEqual(["mark 1"]);
    expect(field.frames.filter(({ from }) => from === "near").length).toBeLessThan(30);
    expect(await field.listed("spare")).toMatchObject({ name: "worker", was_seen: true });
  });
});
