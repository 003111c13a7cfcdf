// VMs in a live cluster. The camera trap's test has one beside an STM32.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bytesByNode } from "@ambience/image-builder";
import { requireQemu } from "@ambience/toolchain";
import { expect, onTestFinished, test, vi } from "vitest";
import { imagesOf, keyring, planOf, scratchFolder } from "../../../kernel/test/support/projects.ts";
import { trial } from "../../../kernel/test/support/trial.ts";
import { checkLive, LiveCluster } from "../src/index.ts";
import { callsTo } from "./support/clusters.ts";
import { hostsUnder } from "./support/processes.ts";
import { expectScenario } from "./support/scenarios.ts";

const files = trial(`format: 1
networks:
  link: { kind: udp }
  wan: { kind: udp }
nodes:
  near: { platform: x86-64-vm, networks: { wan: {}, link: { address: "192.168.1.50:9000" } } }
  far: { platform: x86-64-vm, networks: [link] }
  box: { platform: linux, networks: [wan] }
instances:
  front: { service: front, in: near, deps: { worker: worker } }
  worker: { service: worker, in: far, config: { suffix: "?!" } }
  bystander: { service: worker, in: far, config: { suffix: "" } }
  outsider: { service: front, in: box, deps: { worker: bystander } }
  log: { service: append_log, in: far, deps: { storage: local.storage } }
`);
const plan = planOf(files);

async function start(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const built = await imagesOf(files, { sim: false });
  const images = bytesByNode(built);
  const cluster = await LiveCluster.start({ plan, images, keyring });
  onTestFinished(() => cluster.stop());
  return { cluster, call: callsTo(cluster) };
}

test("VMs call and forward, through cuts and restarts that their storage outlasts", async () => {
  expect(checkLive(plan)).toEqual([]);
  const { cluster, call } = await start({});
  expect(await call("log", "append", { record: "before" })).toBe(0);
  await expectScenario("faults", plan, cluster);
  expect(await call("log", "append", { record: "after" })).toBe(1);
  expect(await call("outsider", "round_trip", { size: 200_000 })).toBe(true);
  await cluster.stop();
  expect(hostsUnder()).toEqual([]);
});

test("they do on pc too, and a QEMU that dies ends the cluster", async () => {
  const { call } = await start({ AMBIENCE_VM_MACHINE: "pc" });
  expect(await call("outsider", "count")).toBe(1);
  const [{ pid }] = hostsUnder(process.pid, /^\S*qemu\S* -M pc .*ambience-vm far$/);
  process.kill(pid, "SIGKILL");
  await expect(call("outsider", "count")).rejects.toThrow("Node far is gone: QEMU ended");
});

test("a kernel's panic is that node's problem", async () => {
  const cramped = join(await scratchFolder(), "qemu, with 3 MiB");
  await writeFile(cramped, `#!/bin/sh\nexec "${requireQemu().program}" "$@" -m 3`, { mode: 0o700 });
  await expect(start({ AMBIENCE_QEMU: cramped })).rejects.toThrow(
    /^Node (near|far) is gone: its kernel has stopped: the machine has too little memory\.$/,
  );
  expect(hostsUnder()).toEqual([]);
});

test("a missing QEMU is named, and nothing is left running", async () => {
  await expect(start({ PATH: "", AMBIENCE_QEMU: "" })).rejects.toThrow("apt install qemu-system");
  vi.unstubAllEnvs();
  expect(hostsUnder()).toEqual([]);
});
