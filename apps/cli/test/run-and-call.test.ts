import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  copyGreenhouseWithoutBoard,
  edit,
} from "../../../packages/live-cluster/test/support/greenhouse.ts";
import {
  expectAllToEnd,
  hostsUnder,
  processOf,
} from "../../../packages/live-cluster/test/support/processes.ts";
import { fails, start, succeeds } from "./support/command.ts";

async function run(root: string) {
  const running = start(root, "run");
  await running.prints(/^ready$/m);
  const hosts = hostsUnder(running.child.pid);
  expect(hosts).toHaveLength(3);
  return { ...running, hosts };
}

test("call reaches what run started, until Ctrl-C", async () => {
  const root = await copyGreenhouseWithoutBoard();
  const { child, ended, prints, hosts } = await run(root);
  expect(await succeeds(root, "call", "thermostat.average", "samples=4")).toBe("17.5\n");
  const room = '{"room":"bed\\nready"}';
  expect(await succeeds(dirname(root), "call", basename(root), "thermostat.advice", room)).toBe(
    '"heat bed\\nready"\n',
  );
  await prints(/ tab\] thermostat: bed\\x0aready is at 20/);
  expect(await fails(1, root, "call", "thermostat.average", "samples=0")).toContain("failed");
  expect(await fails(2, root, "call", "thermostat.average", "samples=256")).toContain("samples");
  expect(await fails(2, root, "run")).toContain("running already");

  const controlFile = join(root, ".ambience/run/control.json");
  expect((await stat(controlFile)).mode & 0o777).toBe(0o600);
  const { port } = JSON.parse(await readFile(controlFile, "utf8"));
  expect((await fetch(`http://127.0.0.1:${port}/`)).status).toBe(403);

  child.kill("SIGINT");
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
  await expectAllToEnd(hosts);
  await expect(stat(controlFile)).rejects.toThrow("ENOENT");
});

test("run leaves no process when it is killed, and ends when a node is", async () => {
  const root = await copyGreenhouseWithoutBoard();
  const first = await run(root);
  first.child.kill("SIGKILL");
  await expectAllToEnd(first.hosts);
  expect(await fails(2, root, "call", "probe.sample")).toContain("Nothing is running");

  const second = await run(root);
  process.kill(processOf("hub", second.child.pid), "SIGKILL");
  expect(await second.ended).toMatchObject({ status: 2, stderr: expect.stringContaining("hub") });
  await expectAllToEnd(second.hosts);
});

test("a plan that cannot run live is refused at its node", async () => {
  const root = await copyGreenhouseWithoutBoard();
  await edit(root, "deployment.yaml", "kind: serial", "kind: xbee, mtu: 200");
  expect(await fails(1, root, "run")).toMatch(
    /^deployment\.yaml:9:3: error: .*over an XBee packet/,
  );
});
