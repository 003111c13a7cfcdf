import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readdirSync, readlinkSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually, procFile } from "../../../../kernel/test/support/linux-node.ts";
import { sha256 } from "../../../image-builder/src/cache.ts";
import { HEAD_BYTES, IDENTITY_OFFSET } from "../../../image-builder/src/images/table.ts";
import { hostsUnder } from "../support/processes.ts";
import {
  buildSteady,
  client,
  farWitness,
  flipped,
  type Layout,
  outsidersToken,
  secondServer,
  server,
  startSteady,
  withLog,
} from "../support/steady.ts";

const inKernel: Layout = { groups: { back: "node: box, kernel: true" } };

/** More calls than a lane has slots, buffers on loan, and calls over UDP. */
const everyone = {
  client: { workers: 100 },
  lender: { workers: 3, size: 50_000 },
  outsider: { workers: 4, size: 100 },
};

const kernelPid = () => hostsUnder(process.pid, /^ambience-node box/)[0].pid;
const groupPids = (pid = kernelPid()) =>
  procFile(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);
const descriptorsOf = (pid: number) =>
  readdirSync(`/proc/${pid}/fd`).map((name) => `/proc/${pid}/fd/${name}`);
const targetsOf = (pid: number) => descriptorsOf(pid).map((path) => readlinkSync(path));
/** Until the kernel has its first copy of an image. */
const untilOrdered = () =>
  eventually(() => expect(targetsOf(kernelPid()).join()).toContain("ambience-image"));

/** Gives the function that counts those of the node's present groups that are still there. */
function watchGroups() {
  const before = groupPids();
  return () => groupPids().filter((pid) => before.includes(pid)).length;
}

test("a server is replaced under its clients, in order, and their lanes lead to the new one", async () => {
  const { call, change, underCalls } = await startSteady();
  const survivors = watchGroups();
  await underCalls({ ...everyone, client: { workers: 100, is_ordered: true } }, async () => {
    for (const version of [2, 1, 2]) {
      const next = { instances: { server: server("back", version) } };
      expect(await change(["box"], next)).toEqual(["groups"]);
      expect(await call("server.version")).toBe(version);
    }
  });
  expect([survivors(), groupPids().length]).toEqual([2, 3]);
  expect(await call("client.has_lane")).toBe(true);
});

test("a client is replaced in front of its server, and gets the same lane", async () => {
  const { call, change, underCalls, underRelays } = await startSteady();
  const survivors = watchGroups();
  const next = { instances: { client: client("front", "server", 2) } };
  await underCalls({ outsider: everyone.outsider }, () =>
    underRelays("client", () => change(["box"], next)),
  );
  expect(await call("client.version")).toBe(2);
  expect(survivors()).toBe(2);
  expect(await call("client.has_lane")).toBe(true);
});

test("a client and its server are replaced together", async () => {
  const { call, change, underRelays } = await startSteady();
  const next = { instances: { client: client("front", "server", 2) } };
  await underRelays("client", () => change(["box"], next, secondServer));
  expect([await call("client.version"), await call("server.version")]).toEqual([2, 2]);
  expect(await call("client.has_lane")).toBe(true);
});

test("a server leaves the node and comes back, and so does its lane", async () => {
  const { call, change, underCalls } = await startSteady();
  const survivors = watchGroups();
  await underCalls(everyone, async () => {
    expect(await change(["far", "box"], { groups: { back: "node: far" } })).toEqual([
      "groups",
      "groups",
    ]);
    expect([groupPids().length, await call("client.has_lane")]).toEqual([2, false]);
    await change(["box", "far"]);
  });
  expect([survivors(), await call("client.has_lane")]).toEqual([2, true]);
});

test("a wire that is narrowed is checked at once, and has its lane again once it is not", async () => {
  const { call, change, underCalls } = await startSteady();
  const survivors = watchGroups();
  const wire = "{ to: server, allow: [work] }";
  const narrowed = { instances: { client: client("front", wire), lender: client("front", wire) } };
  await underCalls(everyone, async () => {
    expect(await change(["box"], narrowed)).toEqual(["table"]);
    expect(await call("client.has_lane")).toBe("error denied");
    expect(await change(["box"])).toEqual(["table"]);
  });
  expect([survivors(), await call("client.has_lane")]).toEqual([3, true]);
});

test("a new client calls a running server through the kernel, and a new one by a lane", async () => {
  const { cluster, call, change, underCalls } = await startSteady();
  const added = {
    groups: { late: "node: box", later: "node: box", latest: "node: box" },
    instances: {
      newcomer: client("late"),
      pupil: client("later", "tutor"),
      tutor: server("latest"),
    },
  };
  await underCalls(everyone, async () => {
    await change(["box"], added);
    await underCalls({ newcomer: everyone.lender, pupil: everyone.lender }, async () => {});
  });
  const lanes = async () => [await call("newcomer.has_lane"), await call("pupil.has_lane")];
  expect(await lanes()).toEqual([false, true]);
  await cluster.crash("back");
  expect(await lanes()).toEqual([true, true]);
});

test("a group that is no longer wired to a client cannot read its next buffers", async () => {
  const tutor = { groups: { late: "node: box" }, instances: { tutor: server("late") } };
  const { call, change } = await startSteady(tutor, {
    instances: { lender: client("front", "tutor") },
  });
  const before = groupPids();
  await change(["box"], { instances: { lender: undefined } });
  const sharedParts = (pid: number, rights: string) =>
    [...procFile(pid, "maps").matchAll(/^(\w+)-(\w+) (\S+) (\w+) .*memfd:ambience \(/gm)]
      .filter((row) => row[3] === rights)
      .map((row) => [1, 2, 4].map((at) => Number.parseInt(row[at], 16)))
      .map(([from, to, offset]) => ({ start: offset, end: offset + to - from }));
  const [front] = groupPids().filter((pid) => !before.includes(pid));
  const buffers = sharedParts(front, "rw-s").filter(({ start, end }) => end - start < 2 ** 25);
  const seen = before
    .filter((pid) => groupPids().includes(pid))
    .flatMap((pid) => sharedParts(pid, "r--s"));
  expect([buffers.length, seen.length > 0]).toEqual([2, true]);
  expect(seen.filter((a) => buffers.some((b) => a.start < b.end && b.start < a.end))).toEqual([]);
  expect(await call("client.has_lane")).toBe(false);
});

test("a call in a lane holds the replacement back, while later ones pass it", async () => {
  const { call, change } = await startSteady();
  const held = call("client.hold");
  await eventually(async () => expect(await call("server.is_holding")).toBe(true));
  const changing = change(["box"], secondServer);
  await untilOrdered();
  expect(await call("client.relay", { stream: 0, number: 0 })).toBeNull();
  expect(await call("server.version")).toBe(1);
  await call("server.release");
  expect(await held).toBe(7);
  await changing;
  expect(await call("server.version")).toBe(2);
});

test("a call that a lane still holds after the limit does not pass a wire's new limits", async () => {
  const { call, change } = await startSteady();
  const before = groupPids();
  await change(["box"], secondServer);
  const [serverPid] = groupPids().filter((pid) => !before.includes(pid));
  expect(await call("client.has_lane")).toBe(true);
  process.kill(serverPid, "SIGSTOP");
  await eventually(() => expect(procFile(serverPid, "status")).toMatch(/^State:\s+T/m));
  const stranded = call("client.relay", { stream: 1, number: 0 });
  await call("client.version");

  const wire = "{ to: server, allow: [version] }";
  const narrowed = { instances: { client: client("front", wire), lender: client("front", wire) } };
  await change(["box"], secondServer, narrowed);
  process.kill(serverPid, "SIGCONT");
  expect(await stranded).toBe("error busy");
  expect(await call("client.relay", { stream: 1, number: 1 })).toBe("error denied");
  expect(await call("server.served")).toBe(0);
});

test("a node that reboots while it takes an image comes back with that image", async () => {
  const core = {
    groups: { core: "node: box, kernel: true" },
    instances: { driver: server("core") },
  };
  const { call, change } = await startSteady(core);
  const held = call("client.hold");
  await eventually(async () => expect(await call("server.is_holding")).toBe(true));
  const changing = change(["box"], secondServer);
  await untilOrdered();
  await call("driver.crash");
  await changing;
  expect([await held, await call("server.version")]).toEqual(["error crashed", 2]);
});

test("an image's revoked tokens hold at once, and the owner's outlast a restart", async () => {
  const { cluster, running, call, change } = await startSteady();
  const token = outsidersToken(running.box.plan);
  expect(await call("outsider.has_lane")).toBe(false);
  expect(await change(["box"], { revoked: [token] })).toEqual(["none"]);
  expect(await call("outsider.hold")).toBe("error denied");

  expect(await change(["box"], inKernel)).toEqual(["restart"]);
  expect(await call("outsider.has_lane")).toBe(false);
  await cluster.keepRevoked([token]);
  // With no list, the owner does not remind it.
  await cluster.keepRevoked([]);
  expect(await change(["box"])).toEqual(["restart"]);
  expect(await call("outsider.hold")).toBe("error denied");
});

test("many replacements leave no descriptor, mapping or shared memory behind", async () => {
  const { cluster, call } = await startSteady();
  const passers = (name: string) => ({
    groups: { [name]: "node: box", [`${name}2`]: "node: box" },
    instances: { pupil: client(name, "tutor"), tutor: server(`${name}2`) },
  });
  const versions = [];
  for (let round = 0; round < 10; round++) {
    const changes = round % 2 ? [secondServer] : [];
    versions.push((await buildSteady(passers(`group${round}x`), ...changes)).box);
  }
  const holdings = (pid = kernelPid()) => {
    const shared = descriptorsOf(pid).find((path) => /memfd:ambience /.test(readlinkSync(path)));
    return {
      counts: [descriptorsOf(pid).length, procFile(pid, "maps").split("\n").length],
      hosts: readdirSync("/proc/self/fd").length,
      groups: groupPids().length,
      bytes: 512 * statSync(shared).blocks,
    };
  };
  const samples = [];
  for (const version of versions) {
    await cluster.replace("box", version);
    expect([await call("pupil.has_lane"), await call("client.has_lane")]).toEqual([true, true]);
    samples.push(holdings());
  }
  const { bytes, ...early } = samples[1];
  expect(samples.at(-1)).toMatchObject(early);
  expect(samples.at(-1).bytes).toBeLessThan(1.25 * bytes);
});

test("a kernel group runs on beside a replacement, and its crash reboots the new image", async () => {
  const { cluster, running, call, change, underCalls } = await startSteady(inKernel, farWitness);
  const pid = kernelPid();
  const grown = {
    nodes: { extra: "platform: linux, networks: [lan]" },
    instances: { client: client("front", "server", 2), visitor: client("extra") },
  };
  await underCalls({ outsider: everyone.outsider }, () => change(["extra", "box"], grown));
  expect(await call("server.served")).toBeGreaterThan(8);
  expect(await call("visitor.has_lane")).toBe(false);

  expect(await call("server.crash")).toBe("error crashed");
  expect(await call("server.served")).toBe(0);
  expect([kernelPid(), await cluster.identityOf("box")]).toEqual([pid, running.box.identity]);
  expect([await call("client.version"), await call("client.has_lane")]).toEqual([2, true]);
  // It still knows the neighbour that came since it was started.
  await underCalls({ visitor: everyone.outsider }, async () => {});
});

test("a neighbour that comes, or takes another address, changes no process", async () => {
  const { change, underCalls } = await startSteady();
  const survivors = watchGroups();
  const grown = {
    nodes: { extra: "platform: linux, networks: [lan]" },
    instances: { visitor: client("extra") },
  };
  expect(await change(["box", "extra"], grown)).toEqual(["none"]);
  await underCalls({ visitor: everyone.outsider }, async () => {});

  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  await once(socket, "listening");
  const address = `127.0.0.1:${socket.address().port}`;
  await once(socket.close(), "close");
  const moved = {
    nodes: { extra: `platform: linux, networks: { lan: { address: "${address}" } }` },
  };
  expect(await change(["box", "extra"], grown, moved)).toEqual(["none", "restart"]);
  await underCalls({ visitor: everyone.outsider }, async () => {});
  expect(survivors()).toBe(3);
});

test("a node that joins another network restarts at its address, and fails no call", async () => {
  const { change, underCalls } = await startSteady(farWitness);
  const joined = {
    networks: { wan: "kind: udp" },
    nodes: { box: "platform: linux, networks: [lan, wan]" },
  };
  await underCalls({ outsider: everyone.outsider }, async () => {
    expect(await change(["box"], joined)).toEqual(["restart"]);
  });
});

test("a changed kernel group restarts the node, with its storage, and fails no call", async () => {
  const { call, change, underCalls, underRelays } = await startSteady(
    inKernel,
    farWitness,
    withLog,
  );
  expect(await call("log.append", { record: "before" })).toBe(0);
  const pid = kernelPid();
  await underCalls({ outsider: everyone.outsider }, () =>
    underRelays("client", async () => {
      expect(await change(["box"], secondServer)).toEqual(["restart"]);
    }),
  );
  expect(kernelPid()).not.toBe(pid);
  expect(await call("server.version")).toBe(2);
  expect(await call("log.append", { record: "after" })).toBe(1);
});

test("a drain lets a call go on from a lane to a wire that the kernel checks", async () => {
  const deps = "deps: { witness: { to: witness, allow: [note] } }";
  const slow = { server: `service: server, in: back, ${deps}, config: { pause_ms: 500 }` };
  const { cluster, call } = await startSteady({ instances: slow });
  const { box } = await buildSteady(inKernel);
  const relayed = call("client.relay", { stream: 1, number: 0 });
  await eventually(async () => expect(await call("server.served")).toBe(1));
  await cluster.replace("box", box);
  expect(await relayed).toBeNull();
});

test("a damaged or foreign image is refused, and the node runs on", async () => {
  const { cluster, call, underCalls } = await startSteady();
  const survivors = watchGroups();
  const { box, far } = await buildSteady(secondServer);
  const refusals = [
    [flipped(box.image, box.image.length >> 1), "Node box refuses the image: it is damaged."],
    [far.image, "Node box refuses the image: it is another node's."],
    [box.image.subarray(0, -1), /cut short|is damaged/],
    [new Uint8Array(), /cut short|is damaged/],
  ] as const;
  await underCalls(everyone, async () => {
    for (const [image, reason] of refusals) {
      await expect(cluster.replace("box", { ...box, image })).rejects.toThrow(reason);
    }
  });
  expect([survivors(), await call("server.version")]).toEqual([3, 1]);
});

test("an intact image that does not start is reported, and the earlier one runs again", async () => {
  const { cluster, running, call, change } = await startSteady();
  const { box } = running;
  const image = Buffer.from(box.image);
  const elfEntry = 24;
  image.writeBigUInt64LE(8n, elfEntry);
  const identity = restamp(image);
  await expect(cluster.replace("box", { ...box, image, identity })).rejects.toThrow(
    "The image of node box did not start: its process ended with SIGSEGV.",
  );
  await change(["box"]);
  expect(await call("outsider.has_lane")).toBe(false);
});

function restamp(image: Buffer): string {
  const table = image.subarray(image.readUInt32LE(image.length - 8));
  const end = table.readUInt32LE(HEAD_BYTES - 8) + 32 * table.readUInt32LE(HEAD_BYTES - 4);
  const field = table.subarray(IDENTITY_OFFSET, IDENTITY_OFFSET + 32).fill(0);
  const identity = sha256(image.subarray(0, image.length - table.length + end));
  field.write(identity, "hex");
  return identity;
}
