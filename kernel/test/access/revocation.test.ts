import { mint, narrow, revocationOf, type Token } from "@ambience/caplets";
import { expect, test } from "vitest";
import { readProject, simulate } from "../support/projects.ts";

/** Its `probe` is on a micro:bit. */
const greenhouse = readProject(new URL("../../../examples/greenhouse", import.meta.url));

async function start() {
  const { simulation, logs } = await simulate(greenhouse);
  return {
    simulation,
    logs,
    newToken: () => mint(simulation.keyring, "probe"),
    revoke: (token: Token) => simulation.revoke({ id: revocationOf(token), instance: "probe" }),
    async verdictOn(token: Token) {
      const request = { instance: "probe", procedure: "sample", with: {}, token };
      const { ok, refusal } = await simulation.callWithToken(request);
      return ok ? "ok" : refusal?.name;
    },
  };
}

test("a revoked token and its children are refused at once, and after a restart", async () => {
  const { simulation, newToken, revoke, verdictOn } = await start();
  const parent = newToken();
  const [token, sibling] = [narrow(parent, {}), narrow(parent, {})];
  const verdicts = async () => [
    await verdictOn(token),
    await verdictOn(narrow(token, { allow: ["sample"] })),
    await verdictOn(parent),
    await verdictOn(sibling),
  ];
  expect(await verdicts()).toEqual(["ok", "ok", "ok", "ok"]);
  revoke(token);
  expect(await verdicts()).toEqual(["revoked", "revoked", "ok", "ok"]);
  await simulation.restart("shed");
  expect(await verdicts()).toEqual(["revoked", "revoked", "ok", "ok"]);

  // A node that is down hears as it boots, however often it is stopped before that.
  simulation.inject({ type: "restart", node: "shed" });
  revoke(sibling);
  simulation.inject({ type: "power-off", node: "shed" });
  await simulation.restart("shed");
  expect(await verdicts()).toEqual(["revoked", "revoked", "ok", "revoked"]);
});

test("a board with no slot left says so, and forgets none", async () => {
  const { simulation, logs, newToken, revoke, verdictOn } = await start();
  const tokens = Array.from({ length: 33 }, newToken);
  for (const token of [...tokens.slice(0, 32), tokens[0]]) revoke(token);
  await simulation.wait(10_000);
  expect(logs().join()).not.toContain("no room");
  revoke(tokens[32]);
  await simulation.wait(10_000);
  expect(logs().at(-1)).toMatch(/^Node shed has no room for more than 32 .*keys rotate/);
  const verdicts = [];
  for (const token of tokens) verdicts.push(await verdictOn(token));
  expect(verdicts).toEqual([...Array(32).fill("revoked"), "ok"]);
});
