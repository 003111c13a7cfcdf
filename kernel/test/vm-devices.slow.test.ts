// The VM's drivers, against QEMU's own devices.

import { join } from "node:path";
import type { ProjectFiles } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { startChildNode } from "./support/child-node.ts";
import { scratchFolder } from "./support/projects.ts";
import { trial } from "./support/trial.ts";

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
  const line = ["qemu-system-x86_64", machines[machine], bare, ...devices].join(" ");
  const bus = machine === "pc" ? "pci,romfile=" : "device";
  return [...line.replaceAll("BUS", bus).split(" "), "-kernel", image];
}

const rng = "-device virtio-rng-BUS";

const boot = (files: ProjectFiles, node: string, machine: Machine, ...devices: string[]) =>
  startChildNode(files, (image) => commandOf(machine, image, devices), { nodes: [node] });

const pair = trial(`format: 1
networks:
  spare: { kind: udp }
  lan: { kind: udp }
nodes:
  near: { platform: x86-64-vm, networks: { spare: {}, lan: { address: 10.0.0.1 } } }
  far: { platform: x86-64-vm, networks: { lan: { address: "10.0.0.2:9000" } } }
instances:
  front: { service: front, in: near, deps: { worker: far_worker } }
  worker: { service: worker, in: near, config: { suffix: " near" } }
  far_front: { service: front, in: far, deps: { worker: worker } }
  far_worker: { service: worker, in: far, config: { suffix: " far" } }
`);

test.each<[Machine, Machine]>([
  ["microvm", "pc"],
  ["microvm without ACPI", "microvm with virtio 1"],
])("%s and %s call each other over virtio-net", async (first, second) => {
  const folder = await scratchFolder();
  const card = (own: string, other: string, mac: string) =>
    `-netdev dgram,id=${own},local.type=unix,local.path=${join(folder, own)},remote.type=unix,remote.path=${join(folder, other)} -device virtio-net-BUS,netdev=${own},mac=02:00:00:00:00:${mac}`;
  // The lower address is the first network's, whatever the order here.
  const cards = [card("a", "b", "02"), card("spare", "nobody", "01")];
  const near = await boot(pair, "near", first, rng, ...cards);
  const far = await boot(pair, "far", second, rng, card("b", "a", "03"));

  expect(await near.call("front.shout", { text: "from" })).toBe("from far");
  expect(await far.call("far_front.shout", { text: "from" })).toBe("from near");
  const large = { size: 200_000 };
  const both = [near.call("front.round_trip", large), far.call("far_front.round_trip", large)];
  expect(await Promise.all(both)).toEqual([true, true]);
  expect([...near.logs(), ...far.logs()]).toEqual([]);
});

test("with no card, a node answers its owner and says what is missing", async () => {
  const { call, logs } = await boot(pair, "far", "microvm", "-cpu max");
  expect(await call("far_worker.count")).toBe(1);
  expect(logs()).toEqual([expect.stringMatching(/no card.*virtio-net-device/)]);
});
