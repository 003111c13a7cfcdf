// The real command and its nodes' processes, against a hub that a test can make misbehave.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { formatToken, mint } from "@ambience/caplets";
import { expect, test } from "vitest";
import { keyring } from "../../../../kernel/test/support/projects.ts";
import { pair } from "../../../../packages/agent/test/support/agents.ts";
import { StandInHub } from "../../../../packages/agent/test/support/stand-in-hub.ts";
import { scratchFolder } from "../../../../packages/live-cluster/test/support/greenhouse.ts";
import {
  expectAllToEnd,
  hostsUnder,
  processOf,
} from "../../../../packages/live-cluster/test/support/processes.ts";
import { fails, start } from "../support/command.ts";

async function enrolled() {
  const [hub, folder] = [await StandInHub.start(), await scratchFolder()];
  const run = (...more: string[]) => start(folder, "agent", "--state", "state", ...more);
  const agent = run("--enrol", "-");
  agent.child.stdin.end(`${hub.code}\n`);
  return { hub, run, agent };
}

test("an agent that is killed as it enrols finishes by itself", async () => {
  const [hub, folder] = [await StandInHub.start(), await scratchFolder()];
  const enrol = ["agent", "--state", "state", "--enrol-file", "code"];
  expect(await fails(2, folder, ...enrol)).toContain("Cannot read the code in code (ENOENT)");
  await writeFile(join(folder, "code"), hub.code);
  const killed = start(folder, ...enrol);
  hub.onEnrolment = () => killed.child.kill("SIGKILL");
  await killed.ended;
  await start(folder, "agent", "--state", "state").prints(/^Enrolled as /m);
});

test.each([
  { near: "nodejs", far: "linux", kind: "udp" },
  { near: "nodejs", far: "nodejs", kind: "websocket" },
  { near: "x86-64-vm", far: "x86-64-vm", kind: "udp" },
])(
  "$near calls $far on another agent, which outlives a SIGKILL and needs no hub",
  async (nodes) => {
    const [near, far] = [await enrolled(), await enrolled()];
    far.hub.admission = near.hub.admission;
    await near.hub.give(await near.hub.draft(pair(nodes), ["near"]));
    await far.hub.give(await far.hub.draft(pair(nodes), ["far"]));
    expect(await near.hub.call("near", "front.count")).toBe(1);
    expect(await far.hub.call("far", "log.append", { record: "before" })).toBe(0);

    const processes = hostsUnder(far.agent.child.pid);
    expect(processes).not.toEqual([]);
    far.agent.child.kill("SIGKILL");
    await expectAllToEnd(processes);

    far.hub.isAway = true;
    const again = far.run();
    await again.prints(/^Node far runs release 1\.$/m);
    await again.prints(/is away .* What runs goes on/, "stderr");
    // The first call may be for the life that has ended.
    await expect
      .poll(() => near.hub.call("near", "front.shout", { text: "" }), { timeout: 60_000 })
      .toBe("?!");
    far.hub.isAway = false;
    expect(await far.hub.call("far", "log.append", { record: "after" })).toBe(1);
  },
);

test("a node that dies is restarted alone, and SIGTERM lets a call finish", async () => {
  const { hub, agent } = await enrolled();
  const more = "exports: { front: { via: near } }";
  await hub.give(await hub.draft(pair({ near: "nodejs", more }), ["near", "far"]));
  expect(await hub.call("near", "front.count")).toBe(1);

  process.kill(processOf("near", agent.child.pid), "SIGKILL");
  const { crashes } = await hub.until(({ nodes }) =>
    nodes.find(({ state, crashes }) => state === "running" && crashes.length > 0),
  );
  expect(crashes).toMatchObject([{ reason: "its process ended with SIGKILL" }]);
  expect(await hub.call("near", "front.count")).toBe(2);

  const url = await agent.prints(/(?<=front is at [\s\S]*front is at )\S+/);
  const token = formatToken(mint(keyring, "front"));
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const napping = fetch(`${url}/nap`, { method: "POST", headers, body: '{"ms": 2000}' });
  const processes = hostsUnder(agent.child.pid);
  await agent.prints(/front: naps/);
  agent.child.kill("SIGTERM");
  expect(await (await napping).json()).toBe(2000);
  expect(await agent.ended).toMatchObject({ status: 0 });
  await expectAllToEnd(processes);
});
