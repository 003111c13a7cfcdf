// What a node keeps, beside its groups, as it adopts an image.

import { mint, revocationOf } from "@ambience/caplets";
import { bytesByNode } from "@ambience/image-builder";
import { replacementOf } from "@ambience/wasm-node";
import { expect, test } from "vitest";
import { guarded } from "../support/guarded.ts";
import { imagesOf, planOf, simulate } from "../support/projects.ts";
import { client, MILLISECOND, Rig, release, SECOND, server } from "./rig.ts";

async function lampIn(place: string, options = {}) {
  const files = guarded({ lampIn: place });
  const built = await imagesOf(files, { replaceable: true, ...options });
  const images = bytesByNode(built);
  return {
    files,
    images,
    of: (node: string) => ({ plan: planOf(files), image: images.get(node) }),
  };
}

test("a fact keeps its value across an adoption, and goes on being measured", async () => {
  const [first, next] = [await lampIn("far"), await lampIn("trusted")];
  const { simulation, call } = await simulate(first.files, 1, first.images);
  const set = async () => {
    const request = { as: "remote", instance: "lamp", procedure: "set", with: { level: 5 } };
    const outcome = await simulation.call(request);
    return outcome.ok || outcome.error;
  };
  await simulation.wait(SECOND / 2);
  // With the battery's group down, only the value from before can allow the call.
  await simulation.crash("battery");
  expect(await simulation.replace("far", next.of("far"))).toMatchObject({ kind: "groups" });
  expect(await set()).toBe(true);
  await call("battery.drain", { to: 10 });
  await simulation.wait(2 * SECOND);
  expect(await set()).toBe("denied");
});

test("a token stays revoked, whether the owner or the new image says so, wherever its instance goes", async () => {
  const layout = (at: string, watchdog: string) => ({
    nodes: { near: {}, far: {} },
    groups: { e: { node: at, watchdog } },
    instances: { alpha: client("near"), east: server("e") },
  });
  const { simulation } = await Rig.start(await release(layout("far", "1s")));
  const tokens = [1, 2, 3].map(() => mint(simulation.keyring, "east"));
  const [told, built] = tokens.map((token) => ({ id: revocationOf(token), instance: "east" }));
  const verdicts = async () => {
    const all = [];
    for (const token of tokens) {
      const request = { instance: "east", procedure: "ping", with: {}, token };
      all.push((await simulation.callWithToken(request)).refusal?.name ?? "ok");
    }
    return all;
  };
  simulation.revoke(told);
  await simulation.replace("far", (await release(layout("far", "2s"), [built])).of("far"));
  expect(await verdicts()).toEqual(["revoked", "revoked", "ok"]);
  await simulation.restart("far");
  expect(await verdicts()).toEqual(["revoked", "revoked", "ok"]);
  await simulation.replace("near", (await release(layout("near", "1s"))).of("near"));
  await simulation.wait(MILLISECOND);
  expect(await verdicts()).toEqual(["revoked", "ok", "ok"]);
});

test("a store that is replaced finds what it had stored", async () => {
  const layout = (place: string) => ({
    nodes: { hub: {} },
    groups: { [place]: { node: "hub" } },
    instances: { notes: { service: "key_value", in: place, deps: { storage: "hub.storage" } } },
  });
  const { simulation } = await Rig.start(await release(layout("one")));
  await simulation.call({ instance: "notes", procedure: "put", with: { key: "k", value: "kept" } });
  const how = await simulation.replace("hub", (await release(layout("two"))).of("hub"));
  expect(how).toEqual({ kind: "groups", started: ["two"], replaced: [], stopped: ["one"] });
  const got = await simulation.call({ instance: "notes", procedure: "get", with: { key: "k" } });
  expect(got).toMatchObject({ value: { found: true, value: "kept" } });
});

test("other keys, or an image that was not built to be replaced, mean a restart", async () => {
  const real = async (options: object) =>
    (await lampIn("far", { sim: false, ...options })).of("far").image;
  const first = await real({});
  expect(replacementOf(first, await real({}))).toEqual({ kind: "none" });
  const rotated = await real({ projectKey: new Uint8Array(32).fill(8) });
  expect(replacementOf(first, rotated)).toEqual({ kind: "restart" });
  expect(replacementOf(first, await real({ replaceable: false }))).toEqual({ kind: "restart" });
});
