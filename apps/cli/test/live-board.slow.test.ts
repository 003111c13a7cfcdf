import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyGreenhouse, edit } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import {
  expectAllToEnd,
  hostsUnder,
} from "../../../packages/live-cluster/test/support/processes.ts";
import { start, succeeds } from "./support/command.ts";
import { copyExample } from "./support/examples.ts";

test.each(["tab", "hub", "shed", "drivers"])(
  "the greenhouse passes live with thermostat in %s",
  async (place) => {
    const root = await copyGreenhouse();
    await edit(root, "deployment.yaml", "in: tab", `in: ${place}`);
    expect(await succeeds(root, "test", "--on", "live")).toContain("1 passed, 0 failed (live)");
  },
);

test("remote-blink passes live, over the radio", async () => {
  const root = await copyExample("remote-blink");
  expect(await succeeds(root, "test", "--on", "live")).toContain("1 passed, 0 failed");
});

test("call reaches the board, and killing run leaves no emulator", async () => {
  const root = await copyGreenhouse();
  const { child, prints } = start(root, "run");
  await prints(/^ready$/m);
  expect(await succeeds(root, "call", "probe.sample")).toBe('{"celsius":16,"number":1}\n');
  const hosts = hostsUnder(child.pid);
  expect(hosts.map(({ command }) => command).join()).toMatch(/renode/i);
  child.kill("SIGKILL");
  await expectAllToEnd(hosts);
});

test("build makes a VM's ISO once, run makes none, and killing run leaves no QEMU", async () => {
  const root = await copyGreenhouse();
  const manifest = (target: number) => `format: 1
nodes: { box: { platform: x86-64-vm } }
instances:
  probe: { service: probe, in: box }
  thermostat: { service: thermostat, in: box, deps: { sensor: probe }, config: { target: ${target} } }`;
  await writeFile(join(root, "deployment.yaml"), manifest(22));
  const [{ iso }] = JSON.parse(await succeeds(root, "build", "--json")).images;
  const { ino, mode } = await stat(iso);
  expect(mode & 0o777).toBe(0o600);
  await succeeds(root, "build");
  expect(await stat(iso)).toMatchObject({ ino });

  await writeFile(join(root, "deployment.yaml"), manifest(23));
  const { child, prints } = start(root, "run");
  await prints(/^ready$/m);
  await expect(stat(iso)).rejects.toThrow("ENOENT");
  expect(await succeeds(root, "call", "probe.sample")).toBe('{"celsius":16,"number":1}\n');
  const hosts = hostsUnder(child.pid);
  expect(hosts.map(({ command }) => command).join()).toMatch(/qemu/);
  child.kill("SIGKILL");
  await expectAllToEnd(hosts);
});

test("Ctrl-C while the emulator starts leaves nothing", async () => {
  const { child, prints, ended } = start(await copyGreenhouse(), "test", "--on", "live");
  await prints(/Starting shed/, "stderr");
  const commands = () => hostsUnder(child.pid).map(({ command }) => command);
  await expect.poll(() => commands().join(), { timeout: 60_000 }).toMatch(/renode/i);
  const hosts = hostsUnder(child.pid);
  child.kill("SIGINT");
  expect((await ended).status).toBe(130);
  await expectAllToEnd(hosts);
});
