import { mint } from "@ambience/caplets";
import { expect, test } from "vitest";
import { fieldOf, watched } from "./field.ts";

function exported() {
  const files = fieldOf();
  const manifest = files.get("deployment.yaml").replace("sleep:", "devices: [led], sleep:");
  return files.set("deployment.yaml", `${manifest}exports: { hub.registry: { via: near } }\n`);
}

test("a holder lists the services behind it, when they were seen, and how many calls wait", async () => {
  const field = await watched(exported());
  void field.ask("count");
  void field.ask("shout", { text: "x".repeat(500) });
  await field.until(14);
  const ofFar = {
    node: "far",
    is_awake: false,
    was_seen: true,
    seen_ms_ago: expect.toSatisfy((ms) => ms > 3900n && ms <= 4000n),
    due_in_ms: expect.closeTo(6000, -2),
    waiting: 2,
  };
  expect(await field.call("hub.registry.list")).toEqual([
    { name: "far.led", ...ofFar },
    { name: "worker", ...ofFar },
  ]);
  await field.until(20.1);
  expect(await field.listed()).toMatchObject({ is_awake: true, waiting: 0 });
});

test("only a token for the registry opens it", async () => {
  const { simulation } = await watched(exported());
  const listWith = (token) =>
    simulation.callWithToken({ instance: "hub.registry", procedure: "list", with: {}, token });
  const own = mint(simulation.keyring, "hub.registry", {});
  expect(await listWith(own)).toMatchObject({ ok: true, value: { length: 2 } });
  const { tag } = mint(simulation.keyring, "worker", {});
  expect(await listWith({ ...own, tag })).toMatchObject({ ok: false, error: "denied" });
  // No wire leads there.
  const asFront = { instance: "hub.registry", procedure: "list", with: {}, as: "front" };
  expect(await simulation.call(asFront)).toMatchObject({ ok: false, error: "denied" });
});
