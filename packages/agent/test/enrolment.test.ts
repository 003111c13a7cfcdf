import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../kernel/test/support/projects.ts";
import { formatCode, parseCode } from "../src/protocol/index.ts";
import { enrolledAgent, startAgent } from "./support/agents.ts";
import { StandInHub } from "./support/stand-in-hub.ts";

test("a code survives being wrapped, and one that is cut short, foreign or newer is named", async () => {
  const { code, invitation } = await StandInHub.start();
  expect(parseCode(` ${code.replace(/.{70}/g, "$&\r\n")}\n`)).toEqual(invitation);
  expect(() => parseCode(code.slice(0, -9))).toThrow("damaged or cut short");
  expect(() => parseCode("hello")).toThrow("not an enrolment code");
  expect(() => parseCode(formatCode({ ...invitation, version: 2 }))).toThrow("has version 2");
  expect(() => parseCode(formatCode({ ...invitation, hub: "http://127.0.0.1" }))).toThrow("at hub");
});

test("a hub with another certificate is told nothing", async () => {
  const [hub, other] = [await StandInHub.start(), await StandInHub.start()];
  const invited = { ...hub.invitation, hub: other.invitation.hub };
  const { ended } = startAgent({ stateFolder: await scratchFolder(), invited });
  await expect(ended).rejects.toThrow("its certificate is not the one");
  expect(other.paths).toEqual([]);
});

test("an agent enrols once, in a private folder that no second agent can use", async () => {
  const { hub, stateFolder, stop } = await enrolledAgent();
  await hub.until(() => true);
  expect(statSync(stateFolder).mode & 0o777).toBe(0o700);
  expect(statSync(join(stateFolder, "enrolment.json")).mode & 0o777).toBe(0o600);
  await expect(startAgent({ stateFolder }).ended).rejects.toThrow("Another agent is using");
  await stop();

  for (const invited of [undefined, hub.invitation]) {
    hub.report = undefined;
    const again = startAgent({ stateFolder, invited });
    await hub.until(() => true);
    await again.stop();
  }
  expect(hub.paths.filter((path) => path.endsWith("enrol"))).toHaveLength(1);
});

test("a code that is refused leaves the earlier enrolment, or none", async () => {
  const [first, second] = [await enrolledAgent(), await enrolledAgent()];
  await Promise.all([first, second].map(({ hub, stop }) => hub.until(() => true).then(stop)));
  const [invited, fresh] = [first.hub.invitation, await scratchFolder()];
  for (const stateFolder of [second.stateFolder, fresh]) {
    await expect(startAgent({ stateFolder, invited }).ended).rejects.toThrow("has been used");
  }
  await expect(startAgent({ stateFolder: fresh }).ended).rejects.toThrow("No agent is enrolled");
  second.hub.report = undefined;
  const { warnings } = startAgent({ stateFolder: second.stateFolder });
  await second.hub.until(() => true);
  expect(warnings).toEqual([]);
});

test("a folder that holds other things is left as it is", async () => {
  const stateFolder = join(await scratchFolder(), "home");
  mkdirSync(stateFolder, { mode: 0o755 });
  writeFileSync(join(stateFolder, "notes.txt"), "");
  const { mode } = statSync(stateFolder);
  await expect(startAgent({ stateFolder }).ended).rejects.toThrow("is not an agent's folder");
  expect([readdirSync(stateFolder), statSync(stateFolder).mode]).toEqual([["notes.txt"], mode]);
});
