// The VM's drivers, against QEMU's own devices.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { revocationOf } from "@ambience/caplets";
import { accessOf, hostStorage, type ProjectFiles, vmDiskSize } from "@ambience/manifest-model";
import { requireQemu } from "@ambience/toolchain";
import { SerialLine } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import { bridgeFor } from "../../../packages/rollout/src/waves/bridge.ts";
import { startChildNode } from "../support/child-node.ts";
import { edit } from "../support/edit.ts";
import { eventually } from "../support/linux-node.ts";
import { build, imagesOf, planOf, scratchFolder } from "../support/projects.ts";
import { trial } from "../support/trial.ts";

const machines = {
  microvm: "-M microvm",
  "microvm without ACPI": "-M microvm,acpi=off",
  "microvm with virtio 1": "-M microvm,ioapic2=off -global virtio-mmio.force-legacy=false",
  pc: "-M pc",
};
type Machine = keyof typeof machines;

/** In `devices`, BUS stands for the machine's. Its CPU has no entropy unless they give it some. */
function commandOf(machine: Machine, image: string, devices: string[]): string[] {
  const bare = "-m 128 -accel tcg -nodefaults -no-user-config -display none -serial stdio";
  const line = [machines[machine], bare, ...devices].join(" ");
  const bus = machine === "pc" ? "pci,romfile=" : "device";
  return [requireQemu().program, ...line.replaceAll("BUS", bus).split(" "), "-kernel", image];
}

const rng = "-device virtio-rng-BUS";

const boot = (files: ProjectFiles, node: string, machine: Machine, ...devices: string[]) =>
  startChildNode(files, (image) => commandOf(machine, image, devices), { nodes: [node] });

/** More neighbours than a board has room for. They come first in a table, and are never started. */
const absent = Array.from(
  { length: 40 },
  (_, index) =>
    `  absent${index}: { platform: linux, networks: { lan: { address: "10.0.1.${index + 1}:9000" } } }`,
);

const pair = trial(`format: 1
networks:
  spare: { kind: udp }
  lan: { kind: udp }
nodes:
${absent.join("\n")}
  near: { platform: x86-64-vm, networks: { spare: {}, lan: { address: 10.0.0.1 } } }
  far: { platform: x86-64-vm, networks: { lan: { address: "10.0.0.2:9000" } } }
instances:
  front: { service: front, in: near, deps: { worker: far_worker } }
  worker: { service: worker, in: near, config: { suffix: " near" } }
  far_front: { service: front, in: far, deps: { worker: worker } }
  far_worker: { service: worker, in: far, config: { suffix: " far" } }
`);

async function kill({ child, ended }: Awaited<ReturnType<typeof boot>>) {
  child.kill("SIGKILL");
  await ended;
}

async function newDisk(size = vmDiskSize, start = Buffer.alloc(0)) {
  const file = join(await scratchFolder(), "disk");
  await writeFile(file, start);
  await truncate(file, size);
  return file;
}

const drive = (settings: string) =>
  `-drive if=none,id=disk,format=raw,${settings} -device virtio-blk-BUS,drive=disk`;

/** Gives the function that makes a card, at the `own` end of a cable. */
async function cables() {
  const folder = await scratchFolder();
  const end = (side: string, name: string) =>
    `${side}.type=unix,${side}.path=${join(folder, name)}`;
  return (own: string, other: string, mac: string) =>
    `-netdev dgram,id=${own},${end("local", own)},${end("remote", other)} -device virtio-net-BUS,netdev=${own},mac=02:00:00:00:00:${mac}`;
}

/** Of the token by which `far_front` calls `worker`. */
function revocationOfWire() {
  const plan = planOf(pair);
  const { grants } = accessOf(
    plan,
    plan.nodes.find(({ name }) => name === "far"),
  );
  const { frames } = grants.find(({ binding }) => binding.server === "worker");
  return Buffer.from(revocationOf({ instance: "worker", frames: [frames] }), "hex");
}

test.each<[Machine, Machine]>([
  ["microvm", "pc"],
  ["microvm with virtio 1", "microvm without ACPI"],
])("%s and %s call each other, until a token is revoked for good", async (first, second) => {
  const card = await cables();
  // The lower address is the first network's, whatever the order here.
  const cards = [card("a", "b", "02"), card("spare", "nobody", "01")];
  const devices = [rng, ...cards, drive(`cache=unsafe,file=${await newDisk()}`)];
  const near = await boot(pair, "near", first, ...devices);
  const far = await boot(pair, "far", second, rng, card("b", "a", "03"));

  expect(await near.call("front.shout", { text: "from" })).toBe("from far");
  expect(await far.call("far_front.shout", { text: "from" })).toBe("from near");
  const large = { size: 200_000 };
  const both = [near.call("front.round_trip", large), far.call("far_front.round_trip", large)];
  expect(await Promise.all(both)).toEqual([true, true]);
  expect([...near.logs(), ...far.logs()]).toEqual([]);

  // These put the real one in the list's second sector.
  const others = Array.from({ length: 63 }, (_, index) => Buffer.alloc(8, index + 1));
  expect(await near.owner.revoke("near", [...others, revocationOfWire()])).toMatchObject({
    ok: true,
  });
  expect(await far.call("far_front.count")).toBe("error denied");
  await kill(near);
  // Its new owner knows of no revocation.
  const again = await boot(pair, "near", second, ...devices);
  expect(await again.call("front.shout", { text: "from" })).toBe("from far");
  await eventually(async () => expect(await far.call("far_front.count")).toBe("error denied"));
});

test("a large call to an instance that is moving reaches its new place whole", async () => {
  const before = edit(
    new Map(pair),
    'in: far, config: { suffix: " far"',
    'in: near, config: { suffix: " old"',
  );
  const [from, to] = [before, pair].map((files) => ({ files, plan: planOf(files) }));
  // `front` has been rewired, and its old server has yet to stop.
  const plan = bridgeFor(from, to, "near", [{ kind: "switch", node: "near", instance: "front" }]);
  const card = await cables();
  const devices = [rng, card("a", "b", "02"), card("spare", "nobody", "01")];
  const command = (image: string) => commandOf("microvm", image, devices);
  const near = await startChildNode(pair, command, { nodes: ["near"], plan });
  await boot(pair, "far", "microvm", rng, card("b", "a", "03"));

  const text = "large".repeat(4000);
  expect(await near.call("far_worker.shout", { text: "the" })).toBe("the old");
  expect(await near.call("front.shout", { text })).toBe(`${text} far`);
});

test("a network whose packets no card can carry is not built", async () => {
  const files = edit(new Map(pair), "lan: { kind: udp", "$&, mtu: 1473");
  const { diagnostics } = await build(files, { sim: false, nodes: ["far"] });
  expect(diagnostics).toMatchObject([
    { code: "link-not-built", hint: expect.stringContaining("1472") },
  ]);
});

const stores = new Map([
  [
    "deployment.yaml",
    `format: 1
nodes:
  box: { platform: x86-64-vm }
instances:
  low: { service: partition, in: box, deps: { storage: local.storage }, config: { blocks: 2 } }
  high:
    { service: partition, in: box, deps: { storage: local.storage }, config: { first_block: 2, blocks: 62 } }
  values: { service: key_value, in: box, deps: { storage: low } }
  log: { service: append_log, in: box, deps: { storage: high } }
`,
  ],
]);

test("all that the stores acknowledged outlasts a kill in the midst of writes", async () => {
  const disk = drive(`file=${await newDisk(2 * vmDiskSize)}`);
  const record = (number: number) => `${number}`.padEnd(1000, "abcdefg"[number % 7]);
  const before = await boot(stores, "box", "microvm", rng, disk);
  const append = (number: number) => before.call("log.append", { record: record(number) });
  // These reach into the log's second block.
  for (let number = 0; number < 66; number++) await append(number);
  expect(await before.call("values.put", { key: "k", value: "v" })).toBe(true);
  const last = [66, 67, 68, 69].map((number) => append(number).catch(() => "cut off"));
  expect(await last[0]).toBe(66);
  await kill(before);

  const { call, logs } = await boot(stores, "box", "pc", rng, disk);
  expect(await call("values.get", { key: "k" })).toEqual({ found: true, value: "v" });
  const { next } = await call("log.range");
  expect(next).toBeGreaterThan(66);
  for (let number = 0; number < next; number++) {
    expect(await call("log.read", { number })).toBe(record(number));
  }
  expect(await call("log.append", { record: "after" })).toBe(next);
  expect(logs()).toEqual([]);
});

test("a Linux node's file serves as the disk, to its last word", async () => {
  const file = await newDisk(hostStorage.size, Buffer.from([0xfe, 0, 0x0f, 0xff]));
  const { call, logs, owner } = await boot(stores, "box", "pc", rng, drive(`file=${file}`));
  const read = async (offset: number) => [
    ...(await call("box.storage.read", { offset, count: 4 })),
  ];
  const last = hostStorage.size - 4;
  expect(await read(0)).toEqual([1, 0xff, 0xf0, 0]);
  expect(await call("box.storage.write", { offset: last, bytes: [1, 2, 3, 4] })).toBe(true);
  expect(await call("box.storage.erase", { block: 0 })).toBe(true);
  expect([await read(0), await read(last)]).toEqual([
    [0xff, 0xff, 0xff, 0xff],
    [1, 2, 3, 4],
  ]);
  const expected = Buffer.alloc(hostStorage.size);
  expected.set([0xfe, 0xfd, 0xfc, 0xfb], last);
  expect(expected.equals(await readFile(file))).toBe(true);

  await owner.revoke("box", [Buffer.alloc(8, 1), Buffer.alloc(8, 2)]);
  await eventually(() =>
    expect(logs()).toEqual([expect.stringMatching(/token is not on the VM's disk/)]),
  );
});

const failingWrites =
  "file.driver=blkdebug,file.inject-error.0.event=write_aio,file.image.filename";
const newerList = Buffer.concat([Buffer.alloc(hostStorage.size), Buffer.from("AERV\x02")]);

test.each<[string, () => Promise<string>]>([
  ["too small", async () => `file=${await newDisk(hostStorage.size - 512)}`],
  ["read-only", async () => `readonly=on,file=${await newDisk()}`],
  ["something else", async () => `file=${await newDisk(2 * vmDiskSize, Buffer.from("boot"))}`],
  ["newer format", async () => `file=${await newDisk(vmDiskSize, newerList)}`],
  ["failed a request", async () => `${failingWrites}=${await newDisk()}`],
])("a disk that will not do fails each call, and is one line: %s", async (reason, settings) => {
  const trace = join(await scratchFolder(), "trace");
  const devices = [rng, drive(await settings()), `-trace virtio_set_status -D ${trace}`];
  const { call, logs } = await boot(stores, "box", "microvm", ...devices);
  expect(await call("values.put", { key: "k", value: "v" })).toBe("error failed");
  expect(await call("log.append", { record: "r" })).toBe("error failed");
  expect(await call("box.storage.erase", { block: 1 })).toBe("error failed");
  expect(logs()).toEqual([expect.stringContaining(reason)]);
  // The host is told, by the status FAILED, of a disk that the node has given up on.
  const isAbandoned = /val 128$/m.test(await readFile(trace, "utf8"));
  expect(isAbandoned).toBe(reason !== "failed a request");
});

test("with no disk or no card, a node answers its owner and says what is missing", async () => {
  const { call, logs } = await boot(stores, "box", "microvm", "-cpu max");
  expect(await call("box.storage.size")).toBe(hostStorage.size);
  expect(await call("box.storage.read", { offset: 0, count: 4 })).toBe("error failed");
  expect(logs()).toEqual([expect.stringMatching(/no disk.*4160 KiB.*virtio-blk-device/)]);
  const far = await boot(pair, "far", "pc", rng);
  expect(await far.call("far_worker.count")).toBe(1);
  expect(far.logs()).toEqual([expect.stringMatching(/no card.*virtio-net-pci/)]);
});

/** What a machine with no owner writes on its console. */
function consoleOf(image: string, ...devices: string[]) {
  return outputOf(commandOf("microvm", image, devices));
}

function outputOf([program, ...words]: string[]) {
  const child = spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  return child.stdout;
}

async function firstLines(count: number, image: string, ...devices: string[]) {
  const lines: string[] = [];
  for await (const line of createInterface(consoleOf(image, ...devices))) {
    if (line && lines.push(line) === count) break;
  }
  return lines.join("\n");
}

test("each source of entropy gives each boot its own salt, and none stops the kernel", async () => {
  const [{ file }] = await imagesOf(stores, { sim: false });
  const salts = new Set<string>();
  for (const source of [rng, rng, "-cpu qemu64,+rdrand", "-cpu qemu64,+rdrand"]) {
    const output = consoleOf(file, source);
    const announcement = await new Promise<Uint8Array>((resolve) => {
      const line = new SerialLine((_channel, packet) => resolve(packet.slice()));
      output.on("data", (bytes) => line.receive(bytes));
    });
    // It ends with the salt and a counter.
    salts.add(Buffer.from(announcement.subarray(-24, -8)).toString("hex"));
  }
  expect(salts.size).toBe(4);

  const stuck = "-object rng-random,id=zeros,filename=/dev/zero -device virtio-rng-BUS,rng=zeros";
  for (const devices of [[], [stuck]]) {
    expect(await firstLines(1, file, ...devices)).toMatch(/stopped: .* no source of entropy.*-rng/);
  }
});

test("a machine with no serial port serves its network", async () => {
  const card = await cables();
  const [{ file }] = await imagesOf(pair, { sim: false, nodes: ["far"] });
  const command = commandOf("microvm", file, [rng, card("b", "a", "03")]);
  outputOf(command.map((word) => (word === "stdio" ? "none" : word)));
  const cards = [card("a", "b", "02"), card("spare", "nobody", "01")];
  const near = await boot(pair, "near", "microvm", rng, ...cards);
  expect(await near.call("front.shout", { text: "from" })).toBe("from far");
});

test("whoever starts QEMU by hand reads that it has booted, and what it lacks", async () => {
  const [{ file }] = await imagesOf(stores, { sim: false });
  expect(await firstLines(2, file, rng)).toMatch(/^Ambience has booted.*\nThe VM has no disk/);
  expect(await firstLines(1, file, "-cpu max,-nx")).toMatch(/stopped: the CPU lacks long mode/);
});
