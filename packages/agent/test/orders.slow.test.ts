import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Keyring, revocationOf } from "@ambience/caplets";
import { accessOf } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { planOf } from "../../../kernel/test/support/projects.ts";
import { Signer } from "../src/protocol/index.ts";
import { enrolledAgent, pair, startAgent } from "./support/agents.ts";

const both = ["near", "far"];
const running = [{ state: "running" }, { state: "running" }];
const stranger = new Signer(Keyring.fromSeed(1));

test("a bad order is refused and reported, and what runs goes on", async () => {
  const { hub, stateFolder, stop } = await enrolledAgent();
  const [older, accepted] = [await hub.draft(pair(), []), await hub.draft(pair(), both)];
  expect(await hub.give(accepted)).toMatchObject(running);
  expect(await hub.call("near", "front.count")).toBe(1);

  const sign = (order: object) => hub.signer.sign("order", order);
  const stopAll = hub.again(accepted, { nodes: [] });
  const { body, signature } = sign({ ...stopAll, sequence: 9 });
  const escaping = [{ ...accepted.nodes[0], node: "../far" }];
  for (const [order, reason] of [
    [{ body: body.replace('"sequence":9', '"sequence":8'), signature }, "is damaged"],
    [stranger.sign("order", stopAll), "not signed with this project's key"],
    [hub.signer.sign("release", stopAll), "not signed with this project's key"],
    [sign({ ...stopAll, agent: "other" }), "for another agent"],
    [sign({ ...older, nodes: [] }), "sequence 1 is too old"],
    [sign({ ...accepted, nodes: [] }), "sequence 2 is too old"],
    [sign({ ...stopAll, version: 2 }), "has version 2"],
    [sign({ ...stopAll, nodes: escaping }), "malformed at nodes.0.node"],
  ] as const) {
    expect(await hub.refusalOf(order)).toContain(reason);
  }
  expect(hub.report).toMatchObject({ sequence: 2, nodes: running });
  expect(await hub.call("near", "front.count")).toBe(2);

  await stop();
  hub.report = undefined;
  startAgent({ stateFolder });
  expect(await hub.refusalOf(sign(older))).toContain("too old");
});

test("an image is neither stored nor run unless it has its hash", async () => {
  const { hub, stateFolder } = await enrolledAgent();
  await hub.give(await hub.draft(pair(), both));
  const next = await hub.draft(pair({ suffix: "!" }), both);
  const { sha256 } = next.nodes.find(({ node }) => node === "far").image;
  const image = hub.contents.get(sha256);
  hub.contents.set(
    sha256,
    image.map((byte, at) => (at === 5000 ? ~byte : byte)),
  );

  expect(await hub.refusalOf(hub.signer.sign("order", next))).toContain("does not have that hash");
  expect(readdirSync(join(stateFolder, "contents"))).not.toContain(sha256);
  expect(await hub.call("near", "front.shout", { text: "a" })).toBe("a?!");

  hub.contents.set(sha256, image);
  expect(await hub.give(next)).toMatchObject(running);
  expect(hub.report.refusal).toBeUndefined();
  expect(await hub.call("near", "front.shout", { text: "a" })).toBe("a!");
});

test("what is damaged on disk is fetched again, and what no order needs is pruned", async () => {
  const { hub, stateFolder, stop } = await enrolledAgent();
  const order = await hub.draft(pair(), ["far"]);
  await hub.give(order);
  await stop();
  const listed = (folder: string) => readdirSync(join(stateFolder, folder));
  writeFileSync(join(stateFolder, "contents", order.nodes[0].image.sha256), "rot");
  mkdirSync(join(stateFolder, "nodes", "old"));
  utimesSync(join(stateFolder, "nodes", "old"), 0, 0);

  hub.report = undefined;
  startAgent({ stateFolder });
  expect(await hub.give(order)).toMatchObject([{ state: "running" }]);
  expect(await hub.give(hub.again(order, { nodes: [] }))).toEqual([]);
  expect(listed("contents")).toHaveLength(2);
  await hub.give(hub.again(order, { nodes: [] }));
  expect([listed("contents"), listed("nodes")]).toEqual([[], ["far"]]);
});

test("calls are relayed only if signed for their poll, and logs, crashes and revocations get through", async () => {
  const { hub, warnings } = await enrolledAgent();
  const order = await hub.draft(pair(), both);
  await hub.give(order);
  const question = {
    type: "call",
    node: "far",
    instance: "worker",
    procedure: "count",
    with: "{}",
  };
  const request = { version: 1, id: "a", question };
  hub.request((challenge) => stranger.sign("request", { ...request, challenge }));
  hub.request(() => hub.signer.sign("request", { ...request, challenge: "0".repeat(32) }));
  expect(await hub.call("far", "worker.count")).toBe(1);
  expect(warnings).toEqual([
    expect.stringContaining("project's key"),
    expect.stringContaining("another poll"),
  ]);
  expect(await hub.call("hut", "worker.count")).toMatchObject({
    reason: expect.stringContaining("no running node hut"),
  });
  expect(await hub.call("near", "worker.count")).toMatchObject({
    reason: expect.stringContaining("near with an instance worker"),
  });

  await hub.call("near", "front.log_lines", { lines: 3 });
  await hub.until(() => hub.logs.filter(({ instance }) => instance === "front").length >= 3);
  expect(await hub.call("far", "worker.fail", { how: "trap" })).toBe("error crashed");
  const crash = await hub.until(({ nodes }) => nodes.find(({ node }) => node === "far").crashes[0]);
  expect(crash).toMatchObject({ group: "worker", source: { file: "services/worker/worker.cpp" } });

  const plan = planOf(pair());
  const [{ frames }] = accessOf(
    plan,
    plan.nodes.find(({ name }) => name === "near"),
  ).grants;
  const revoked = [
    { id: revocationOf({ instance: "worker", frames: [frames] }), instance: "worker" },
  ];
  expect(await hub.call("near", "front.count")).toBe(1);
  await hub.give(hub.again(order, { revoked }));
  await hub.ask({ type: "inspect", node: "far" });
  expect(await hub.call("near", "front.count")).toBe("error denied");
});

test("a node that cannot have its new image says why, and keeps the old", async () => {
  const { hub, stateFolder } = await enrolledAgent();
  const first = await hub.draft(pair({ far: "nodejs" }), ["far"]);
  await hub.give(first);
  expect(await hub.call("far", "worker.count")).toBe(1);
  const more = "exports: { worker: { via: far, tls: { certificate: c.pem, key: k.pem } } }";
  const [far] = await hub.give(await hub.draft(pair({ far: "nodejs", more }), ["far"]));
  expect(far).toMatchObject({
    state: "failed",
    identity: first.nodes[0].identity,
    reached: { release: 1 },
  });
  expect(far.error).toContain(
    `c.pem does not exist; a relative path leads from ${stateFolder}/files`,
  );
  expect(await hub.give(hub.again(first, {}))).toMatchObject([{ state: "running" }]);
  expect(await hub.call("far", "worker.count")).toBe(2);
});
