import {
  explain,
  formatToken,
  isGenuine,
  Keyring,
  mint,
  narrow,
  parseToken,
} from "@ambience/caplets";
import { expect, test } from "vitest";
import { copyGreenhouse, edit } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { listRevoked, projectKey } from "../src/project/index.ts";
import { serve } from "./support/studio.ts";

async function start() {
  const root = await copyGreenhouse();
  const { send } = await serve(root);
  async function post(route: string, body: unknown) {
    const response = await send("POST", `/api/tokens${route}`, body);
    return { status: response.status, ...(await response.json()) };
  }
  return { root, post };
}

test("a token is minted with the project's key, and revoking it ends those narrowed from it", async () => {
  const { root, post } = await start();
  const limits = { allow: ["average"], where: ["samples <= 4"], expires: "1h" };
  const { token } = await post("", { instance: "thermostat", limits });
  expect(isGenuine(new Keyring(await projectKey(root)), parseToken(token))).toBe(true);
  expect(explain(parseToken(token)).effective).toMatchObject({
    allow: ["average"],
    where: [{ expression: "samples <= 4" }],
  });
  const identity = await post("", { instance: "thermostat", identity: "night_shift", limits: {} });
  expect(parseToken(identity.token).identity).toBe("night_shift");

  const child = { token: formatToken(narrow(parseToken(token), { node: "hub" })) };
  const before = Date.now();
  const check = await post("/check", child);
  expect(check).toMatchObject({ isGenuine: true, isRevoked: false });
  expect(check.now).toBeGreaterThanOrEqual(before);
  expect(await post("/revoke", { token })).toMatchObject({ status: 200, instance: "thermostat" });
  expect(await post("/check", child)).toMatchObject({ isRevoked: true });
  expect(await post("/check", { token: identity.token })).toMatchObject({ isRevoked: false });
});

test("a mistake is named, a token is never quoted, and a simulation's is not the project's", async () => {
  const { root, post } = await start();
  const refusal = (text: string) => ({ status: 400, message: expect.stringContaining(text) });
  const minting = (limits: object) => post("", { instance: "thermostat", limits });
  expect(await minting({ allow: ["averge"] })).toEqual(refusal("average"));
  expect(await minting({ expires: "soon" })).toEqual(refusal("not a length of time"));

  const token = formatToken(mint(Keyring.fromSeed(1), "thermostat"));
  expect(await post("/check", { token })).toMatchObject({ isGenuine: false });
  expect(await post("/revoke", { token })).toEqual(refusal("this project's key"));
  const cut = await post("/revoke", { token: token.slice(0, -9) });
  expect(cut).toEqual(refusal("malformed"));
  expect(cut.message).not.toContain(token.slice(5, 20));
  expect(await listRevoked(root)).toEqual([]);

  await edit(root, "deployment.yaml", "in: tab", "in: nowhere");
  expect(await minting({})).toEqual(refusal("has errors"));
});
