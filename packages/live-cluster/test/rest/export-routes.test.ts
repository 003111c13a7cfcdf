// Refusals that an export words itself. rest.slow.test.ts has those of real nodes.

import { formatToken, Keyring, mint, mintIdentity } from "@ambience/caplets";
import { loadProject } from "@ambience/manifest-model";
import { expect, onTestFinished, test } from "vitest";
import { guardedFiles } from "../../../manifest-model/test/support/guarded.ts";
import { exportRoutes } from "../../src/rest/export-routes.ts";
import { listenForHttp } from "../../src/rest/http-server.ts";
import { exportLimits } from "../../src/rest/limits.ts";

test("a 403 says whether the service or a token is the cause", async () => {
  const { plan } = loadProject(guardedFiles());
  const answer = exportRoutes(plan, "hub", plan.exports, async () => ({
    ok: false,
    error: "denied",
  }));
  const server = await listenForHttp({ host: "127.0.0.1", port: 0, limits: exportLimits, answer });
  onTestFinished(() => void server.close());
  const keyring = Keyring.fromSeed(1);
  const withIdentityFor = async (instance: string) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}/lamp/dim`, {
      method: "POST",
      headers: {
        Authorization: `Bearer ${formatToken(mint(keyring, "lamp", { holder: "ann" }))}`,
        "Ambience-Identity": formatToken(mintIdentity(keyring, instance, "ann")),
      },
      body: '{"level":1}',
    });
    return `${response.status} ${(await response.json()).reason}`;
  };
  expect(await withIdentityFor("lamp")).toBe("403 service");
  expect(await withIdentityFor("battery")).toBe("403 instance");
});
