import { readdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { requireQemu } from "@ambience/toolchain";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../../kernel/test/support/projects.ts";
import { hostsUnder } from "../support/processes.ts";
import {
  buildSteady,
  farWitness,
  flipped,
  outsidersToken,
  secondServer,
  startSteady,
  withLog,
} from "../support/steady.ts";

const layouts = [{ nodes: { box: "platform: x86-64-vm, networks: [lan]" } }, farWitness, withLog];
const outsider = { workers: 4, size: 100 };
const qemuPids = () => hostsUnder(process.pid, /^\S*qemu\S* /).map(({ pid }) => pid);

test("a VM restarts into each image with its disk, and fails no call", async () => {
  const { cluster, running, call, change, underCalls, underRelays } = await startSteady(...layouts);
  expect(await call("log.append", { record: "before" })).toBe(0);
  const descriptors: number[] = [];
  const replace = async (...changes: (typeof secondServer)[]) => {
    expect(await change(["box"], ...changes)).toEqual(["restart"]);
    descriptors.push(readdirSync("/proc/self/fd").length);
  };
  await underCalls({ outsider }, async () => {
    await underRelays("client", () => replace(secondServer));
    expect(await call("server.version")).toBe(2);
  });
  await cluster.keepRevoked([outsidersToken(running.box.plan)]);
  // With no list, the owner does not remind it.
  await cluster.keepRevoked([]);
  await replace();
  expect(await call("outsider.hold")).toBe("error denied");
  expect(await call("server.version")).toBe(1);
  expect(await call("log.append", { record: "after" })).toBe(1);
  expect([qemuPids().length, descriptors[1]]).toEqual([1, descriptors[0]]);
});

test("it runs on when given its own image, or a damaged one", async () => {
  const { cluster, change, underCalls } = await startSteady(...layouts);
  const before = qemuPids();
  const { box, far } = await buildSteady(...layouts, secondServer);
  const payload = Buffer.from(box.image).lastIndexOf("AMBI\x01");
  const [entry, kernel, group] = [24, 10_000, payload + 10_000];
  const refusals = [
    ...[entry, kernel, group].map((at) => [flipped(box.image, at), "it is damaged"] as const),
    [far.image, "it is not for this platform, or is cut short"],
  ] as const;
  await underCalls({ outsider }, async () => {
    expect(await change(["box"])).toEqual(["none"]);
    for (const [image, reason] of refusals) {
      await expect(cluster.replace("box", { ...box, image })).rejects.toThrow(
        `Node box refuses the image: ${reason}.`,
      );
    }
  });
  expect(qemuPids()).toEqual(before);
});

test("an image that does not boot is reported, and calls wait for the earlier one", async () => {
  const { call, change, underCalls } = await startSteady(...layouts);
  const cramped = join(await scratchFolder(), "qemu with 3 MiB");
  await writeFile(cramped, `#!/bin/sh\nexec "${requireQemu().program}" "$@" -m 3`, { mode: 0o700 });
  onTestFinished(() => void vi.unstubAllEnvs());
  await underCalls({ outsider }, async () => {
    vi.stubEnv("AMBIENCE_QEMU", cramped);
    await expect(change(["box"], secondServer)).rejects.toThrow(
      "The image of node box did not start: its kernel has stopped: the machine has too little memory.",
    );
    expect(qemuPids()).toEqual([]);
    vi.unstubAllEnvs();
    await change(["box"]);
  });
  expect(await call("server.version")).toBe(1);
});
