import { formatDiagnostic } from "@ambience/lidl-lang";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import {
  expectAllToEnd,
  hostsUnder,
} from "../../../../packages/live-cluster/test/support/processes.ts";
import { labLimits } from "../../src/lab/index.ts";
import { type Client, openLab } from "./support.ts";
import { edit, goLive, openTab } from "./tab.ts";

const lab = await openLab({ limits: { ...labLimits, live: { ...labLimits.live, clusters: 1 } } });
afterAll(lab.close);

async function greenhouseOf(client: Client) {
  const project = await client.newProject("greenhouse", "greenhouse");
  await edit(client, project, "deployment.yaml", "microbit-v2", "nodejs");
  return project;
}

const sandboxes = () => hostsUnder(process.pid, /^\S*node .*program\.mjs/);

test("the server's nodes run in one sandbox, and the tab reaches them over its own socket", async () => {
  const student = await lab.student("one");
  const tab = await openTab(student, await greenhouseOf(student));
  expect(tab.side).toMatchObject({ tab: "tab", relayed: ["web"], peers: [], exports: [] });
  const average = (withinMicros?: number) =>
    tab.call("thermostat.average", { samples: 4 }, withinMicros);
  expect(await average()).toBe(17.5);

  for (const network of ["usb", "web"]) {
    tab.send({ type: "cut", network });
    await tab.event("faults");
    expect(await average(100_000)).toBe("error: timeout");
    tab.send({ type: "heal", network });
    await tab.event("faults");
  }
  await tab.owner.status("shed");
  await tab.owner.restarted("shed", () => tab.send({ type: "restart", node: "shed" }));
  await tab.event("faults");
  expect(await average()).toBe(17.5);

  // A tab may run a MiB ahead of its rate. While the clock stands, none of that is paid off.
  const now = vi.spyOn(performance, "now").mockReturnValue(performance.now());
  const pause = vi.spyOn(WebSocket.prototype, "pause");
  onTestFinished(() => void vi.restoreAllMocks());
  tab.send({ type: "frame", network: "web", neighbour: "hub", data: "A".repeat(1 << 20) });
  await vi.waitUntil(() => pause.mock.calls.length > 0, 60_000);
  now.mockRestore();
  expect(await average()).toBe(21.5);

  expect(hostsUnder()).toEqual([]);
  const running = sandboxes();
  expect(running).toHaveLength(1);
  tab.socket.close();
  await expectAllToEnd(running);
});

test("a person has one cluster, and the lab as many as it has room for", async () => {
  const [one, two] = [await lab.student("one"), await lab.student("two")];
  const first = await goLive(one, await greenhouseOf(one));
  await first.event("started");
  const refused = await goLive(two, await greenhouseOf(two));
  expect((await refused.event("ended")).message).toContain("no room");

  const second = await goLive(one, await greenhouseOf(one));
  expect((await first.event("ended")).message).toContain("one cluster for each person");
  await second.event("started");
  const running = sandboxes();
  expect(running).not.toEqual([]);
  second.socket.close();
  await expectAllToEnd(running);
});

test("an emulated board is refused where it is drawn, and so is a join link", async () => {
  const student = await lab.student("one");
  const project = await student.newProject("greenhouse", "greenhouse");
  const { diagnostics } = await (await goLive(student, project)).event("failed");
  expect(diagnostics.map(formatDiagnostic).join()).toMatch(
    /^deployment.yaml:\d+:3: .*'shed'.*simulate it/s,
  );
  const inviting = await goLive(student, project, "start=key&invited=tab");
  expect((await inviting.event("ended")).message).toContain("no join links");
});

test("a group that outgrows the sandbox crashes, and the lab serves on", async () => {
  const student = await lab.student("one");
  const project = await greenhouseOf(student);
  await edit(student, project, "deployment.yaml", "kernel: true", "memory: 2GiB");
  const hog = "for (;;) static_cast<volatile char*>(operator new(1 << 20))[0] = 1;";
  await edit(student, project, "services/probe/probe.cpp", "++taken_;", hog);
  const tab = await openTab(student, project);
  expect(await tab.call("probe.sample", {})).toBe("error: crashed");
  expect((await student.send("GET", "desk")).ok).toBe(true);
});
