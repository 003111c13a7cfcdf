// Serial ports, for which ptys stand in, and a Linux node's own command line.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { compileNative } from "@ambience/toolchain";
import { LiveOwner, SerialLine } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import { EmulatedBoard, LiveCluster } from "../../src/index.ts";
import { openSerialDevice } from "../../src/wires/serial-device.ts";
import { buildBetween, readAcross, startBetween } from "../support/clusters.ts";
import { scratchFolder } from "../support/greenhouse.ts";
import { hostsUnder } from "../support/processes.ts";
import { buildTrial, expectToPass, pairOn } from "../support/scenarios.ts";

async function plugInCable() {
  const output = join(await scratchFolder(), "null-modem");
  const source = fileURLToPath(new URL("../support/null-modem.cpp", import.meta.url));
  await compileNative({ sources: [source], output });
  const cable = spawn(output);
  const ended = once(cable, "close");
  const unplug = async () => {
    cable.stdin.end();
    await ended;
  };
  onTestFinished(unplug);
  const ports: string[] = [];
  for await (const path of createInterface(cable.stdout)) if (ports.push(path) === 2) break;
  cable.stdout.resume();
  return { ports, unplug };
}

const onPorts = (near: string, far: string, platform = "nodejs") => `
networks:
  link: { kind: serial }
nodes:
  near: { platform: linux, networks: { link: { address: ${near} } } }
  far: { platform: ${platform}, networks: ${far ? `{ link: { address: ${far} } }` : "[link]"} }`;

async function linuxExecutables() {
  const { plan, keyring, images } = await buildTrial(pairOn("serial", "linux", "linux"));
  const folder = await scratchFolder();
  for (const [node, image] of images) await writeFile(join(folder, node), image, { mode: 0o700 });
  return { plan, keyring, fileOf: (node: string) => join(folder, node) };
}

test("a cluster opens the serial ports that are named, and names one that is not there", async () => {
  const { ports, unplug } = await plugInCable();
  const built = await buildTrial(onPorts(ports[0], ports[1]));
  for (const name of ["calls", "faults"]) {
    await expectToPass(name, built.plan, await LiveCluster.start(built), "live");
  }

  const cluster = await LiveCluster.start(built);
  onTestFinished(() => cluster.stop());
  await Promise.all([once(cluster.ended, "abort"), unplug()]);
  expect(cluster.ended.reason.message).toMatch(/\/dev\/pts\/\d+ has closed/);
  await cluster.stop();

  const absent = "/dev/serial/by-id/ambience-test-absent";
  await expect(startBetween(onPorts(absent, absent))).rejects.toThrow(
    `${absent} cannot be opened: there is no such device.`,
  );
  expect(hostsUnder()).toEqual([]);
});

test("a port that was left waiting for CTS is opened with no flow control", async () => {
  const [port] = (await plugInCable()).ports;
  const stty = (setting: string) => spawnSync("stty", ["-F", port, setting], { encoding: "utf8" });
  expect(stty("crtscts").status).toBe(0);
  const line = openSerialDevice(port);
  onTestFinished(() => void line.destroy());
  expect(stty("-a").stdout).toContain("-crtscts");
});

test("a board on a serial port is used in place of an emulator", async () => {
  const { ports } = await plugInCable();
  const built = await buildBetween(onPorts(ports[0], "", "microbit-v2"));
  const { platform } = built.plan.nodes[0];
  const board = await EmulatedBoard.start({ platform, image: built.images.get("far") });
  const usb = openSerialDevice(ports[1]);
  onTestFinished(() => {
    usb.destroy();
    return board.stop();
  });
  const emulators = () => hostsUnder().filter(({ command }) => /renode/i.test(command));
  const before = emulators().length;

  const starting = LiveCluster.start(built);
  board.uart.pipe(usb).pipe(board.uart);
  const cluster = await starting;
  onTestFinished(() => cluster.stop());
  expect(emulators()).toHaveLength(before);
  expect(await readAcross(cluster)).toBe(16);
  expect(await cluster.identityOf("far")).toBe(built.identities.get("far"));
  await expect(cluster.restart("far")).rejects.toThrow("only be restarted by hand");
});

test("two Linux nodes open their own serial ports, and outlive the cable", async () => {
  const { ports, unplug } = await plugInCable();
  const { plan, keyring, fileOf } = await linuxExecutables();
  const owner = new LiveOwner({
    plan,
    ownerKey: (node) => keyring.ownerKey(node),
    send: (node, message) => nodes.get(node)?.stdin.write(SerialLine.encode("owner", message)),
  });
  const start = (node: string, port: string) => {
    const child = spawn(fileOf(node), ["--serial", `link=${port}`]);
    onTestFinished(() => void child.kill("SIGKILL"));
    const line = new SerialLine((_, message) => owner.receive(node, message));
    child.stdout.on("data", (bytes) => line.receive(bytes));
    return child;
  };
  const nodes = new Map(["near", "far"].map((node, at) => [node, start(node, ports[at])]));
  onTestFinished(() => owner.close());
  await Promise.all([owner.status("near"), owner.status("far")]);

  const trip = { instance: "front", procedure: "round_trip", with: { size: 20_000 } };
  expect(await owner.call({ ...trip, withinMicros: 60e6 })).toMatchObject({ value: true });
  await unplug();
  expect(await owner.call({ ...trip, withinMicros: 200_000 })).toMatchObject({ error: "timeout" });
  const local = { instance: "worker", procedure: "count", with: {} };
  expect(await owner.call(local)).toMatchObject({ value: 1 });
});

test("a Linux node says what is wrong with its command line", async () => {
  const { fileOf } = await linuxExecutables();
  const notAPort = join(await scratchFolder(), "notes");
  await writeFile(notAPort, "");
  for (const [words, complaint] of [
    [["--help"], "--udp NETWORK=HOST:PORT"],
    [["--udp"], "--udp needs NETWORK="],
    [["--udp", "link=127.0.0.1"], "'127.0.0.1' is not an address"],
    [["--udp", "link=127.0.0.256:1"], "is not an address"],
    [["--udp", "link=127.0.0.1:65536"], "is not an address"],
    [["--serial", "link=1"], "'1' is not a descriptor"],
    [["--serial", `link=${notAPort}.absent`], `cannot open ${notAPort}.absent`],
    [["--xbee", `link=${notAPort}`], "as a serial port"],
  ] as const) {
    const { status, stderr } = spawnSync(fileOf("near"), words, { encoding: "utf8" });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(complaint) });
  }
});
