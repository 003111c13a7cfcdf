// Real images in Renode take updates through the mesh.

import { bytesByNode } from "@ambience/image-builder";
import { LiveCluster } from "@ambience/live-cluster";
import type { CallRequest, NodeEvent } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import { imagesOf, keyring, planOf } from "../../../../kernel/test/support/projects.ts";
import { trial } from "../../../../kernel/test/support/trial.ts";
import { boardStatus, sealUpdate, updateBoard } from "../../src/boards/index.ts";

/** Renode's clock falls behind on a busy machine, and races to catch up once the board is idle. */
const AGES = 3600e6;

/** `worker` on the board `far` shouts with the suffix, and `front` on `hub` calls it. */
async function release(topology: string, suffix: string, nodes?: string[]) {
  const files = trial(`format: 1${topology}
instances:
  front: { service: front, in: hub, deps: { worker: worker } }
  worker: { service: worker, in: far, config: { suffix: "${suffix}" } }
`);
  const plan = planOf(files);
  const built = await imagesOf(files, { sim: false, nodes });
  const { identity, bytes } = built.find(({ node }) => node === "far");
  const terms = { keyring, plan, node: "far", image: bytes.image, revoked: [] };
  const seal = (sequence: number, more = {}) =>
    sealUpdate({ ...terms, sequence, settleMicros: 300_000, trialMicros: AGES, ...more });
  return { plan, identity, seal, images: bytesByNode(built) };
}

async function start(topology: string) {
  const first = await release(topology, "1");
  const { plan, images } = first;
  const events: NodeEvent[] = [];
  const cluster = await LiveCluster.start({
    plan,
    images,
    keyring,
    onEvent: (e) => events.push(e),
  });
  onTestFinished(() => cluster.stop());
  const call = (request: CallRequest) => cluster.call({ ...request, withinMicros: 60e6 });
  return {
    first,
    cluster,
    events,
    status: () => boardStatus(call, plan, "far"),
    update: (sealed: Uint8Array, options = {}) => updateBoard(call, plan, "far", sealed, options),
    async ask(target: string, values = {}) {
      const [, instance, procedure] = /^(.*)\.(.*)$/.exec(target);
      const outcome = await call({ instance, procedure, with: values });
      return outcome.ok ? outcome.value : outcome.error;
    },
  };
}

const behindForwarder = (channel: number) => `
networks:
  air: { kind: radio, channel: ${channel}, mtu: 247 }
  usb: { kind: serial }
nodes:
  hub: { platform: nodejs, networks: [usb] }
  near: { platform: microbit-v2, networks: [usb, air] }
  far: { platform: microbit-v2, networks: [air], updates: true }`;

test("a micro:bit behind another takes an update, and goes back from one that loses its link", async () => {
  const second = await release(behindForwarder(40), "2", ["far"]);
  const deaf = await release(behindForwarder(41), "3", ["far"]);
  const { first, cluster, events, status, update, ask } = await start(behindForwarder(40));
  expect(await status()).toMatchObject({
    identity: first.identity,
    sequence: 0,
    isOnTrial: false,
    spare: { state: "empty" },
    groups: [{ group: "worker", isUp: true, restarts: 0 }],
  });

  // Its courier is killed and the board is reset, 10 KiB in.
  const kill = new AbortController();
  const onProgress = ({ sent }) => sent === 9 * 1024 && kill.abort();
  await expect(update(second.seal(10), { signal: kill.signal, onProgress })).rejects.toThrow();
  await cluster.restart("far");
  const progress: number[] = [];
  const updating = update(second.seal(10), { onProgress: ({ sent }) => progress.push(sent) });
  expect(await ask("front.shout", { text: "hey" })).toBe("hey1");
  expect(await updating).toMatchObject({ outcome: "confirmed", status: { sequence: 10 } });
  expect(progress[0]).toBe(8 * 1024);
  expect(await cluster.identityOf("far")).toBe(second.identity);
  expect(await ask("front.shout", { text: "hey" })).toBe("hey2");

  // The group has other addresses in this slot.
  cluster.follow("far", { plan: second.plan, image: second.images.get("far") });
  expect(await ask("worker.fail", { how: "trap" })).toBe("crashed");
  expect(events.find(({ type }) => type === "crashed")).toMatchObject({
    source: { file: "services/worker/worker.cpp" },
  });
  expect(await update(first.seal(9))).toMatchObject({ outcome: "refused", code: "replayed" });

  const lost = deaf.seal(11, { trialMicros: 1e6 });
  expect(await update(lost)).toMatchObject({ outcome: "reverted", code: "unreached" });
  expect(await update(lost)).toMatchObject({ outcome: "reverted", code: "unreached" });
  const boots = events.flatMap((e) => (e.type === "booted" && e.node === "far" ? e.identity : []));
  expect(boots).toEqual([first, first, second, deaf, second].map(({ identity }) => identity));
  expect(await ask("front.shout", { text: "hey" })).toBe("hey2");
}, 600_000);

const onEthernet = `
networks:
  lan: { kind: udp }
nodes:
  hub: { platform: nodejs, networks: [lan] }
  far: { platform: stm32f746-nucleo, networks: [lan], devices: [storage], updates: true }`;

test("an STM32 keeps its storage and its revoked tokens, and goes back from a crash", async () => {
  const second = await release(onEthernet, "2", ["far"]);
  const { first, cluster, events, status, update, ask } = await start(onEthernet);
  await cluster.emulatorOf("far").monitor("flashControl EraseMillis 100");
  const revoked = (count: number, digit: string) =>
    Array.from({ length: count }, (_, index) => ({
      instance: "worker",
      id: `${index}`.padStart(16, digit),
    }));
  expect(await ask("far.storage.write", { offset: 0, bytes: [1, 2, 3, 4] })).toBe(true);
  expect(await cluster.keepRevoked(revoked(30, "a"))).toEqual([{ node: "far", outcome: "kept" }]);
  // Or the owner would tell it again after each boot.
  await cluster.keepRevoked([]);

  const sealed = second.seal(1, { revoked: revoked(1, "b") });
  expect(await update(sealed)).toMatchObject({ outcome: "confirmed" });
  expect(await ask("far.storage.read", { offset: 0, count: 4 })).toEqual([1, 2, 3, 4]);
  // Of its 32 places, the two lists have left one.
  expect(await cluster.keepRevoked(revoked(1, "c"))).toMatchObject([{ outcome: "kept" }]);
  expect(await cluster.keepRevoked(revoked(2, "c"))).toMatchObject([{ outcome: "full" }]);
  await cluster.keepRevoked([]);

  // A rollback is a new package of an old image.
  events.length = 0;
  const rollingBack = update(first.seal(2, { settleMicros: AGES }));
  await expect
    .poll(() => events.some(({ type }) => type === "booted"), { timeout: 150_000 })
    .toBe(true);
  await cluster.crash("worker");
  expect(await rollingBack).toMatchObject({
    outcome: "reverted",
    reason: "'far' went back from the new image: its group 'worker' crashed.",
  });
  expect(await status()).toMatchObject({ identity: second.identity, sequence: 2 });
}, 600_000);
