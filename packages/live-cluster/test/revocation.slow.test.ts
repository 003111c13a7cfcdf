import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { revocationOf } from "@ambience/caplets";
import { bytesByNode } from "@ambience/image-builder";
import { accessOf, type RevokedToken } from "@ambience/manifest-model";
import { describe, expect, onTestFinished, test } from "vitest";
import { build, imagesOf, keyring, scratchFolder } from "../../../kernel/test/support/projects.ts";
import { LiveCluster } from "../src/index.ts";
import { readAcross } from "./support/clusters.ts";
import { planBetween } from "./support/plans.ts";

const others = (count: number): RevokedToken[] =>
  Array.from({ length: count }, (_, index) => ({
    id: `${index}`.padStart(16, "0"),
    instance: "probe",
    revokedAt: 1,
  }));

/** The token to revoke is the one with which the thermostat calls the probe on `far`. */
function projectWith(platform: string) {
  const { plan, files } = planBetween(`
networks: { link: { kind: ${platform === "x86-64-vm" ? "udp" : "serial"} } }
nodes:
  near: { platform: nodejs, networks: [link] }
  far: { platform: ${platform}, networks: [link] }`);
  const [{ frames }] = accessOf(
    plan,
    plan.nodes.find(({ name }) => name === "near"),
  ).grants;
  const id = revocationOf({ instance: "probe", frames: [frames] });
  async function start(revoked: RevokedToken[]) {
    const built = await imagesOf(files, { sim: false, revoked });
    const images = bytesByNode(built);
    const cluster = await LiveCluster.start({ plan, images, keyring });
    onTestFinished(() => cluster.stop());
    return cluster;
  }
  return { files, start, wire: { id, instance: "probe", revokedAt: 1 } };
}

const kept = [{ node: "far", outcome: "kept" }];

describe.each([
  ["linux", 2048],
  ["nodejs", 2048],
  ["x86-64-vm", 2048],
  ["microbit-v2", 32],
  ["stm32f746-nucleo", 32],
])("a %s node", (platform, slots) => {
  test("refuses a token at once and after a restart, until its slots are full", async () => {
    const { start, wire } = projectWith(platform);
    const cluster = await start(others(slots - 2));
    expect(await readAcross(cluster)).toBe(16);
    expect(await cluster.keepRevoked([wire])).toEqual(kept);
    expect(await readAcross(cluster)).toBe("denied");

    // With no list, the owner does not remind it.
    await cluster.keepRevoked([]);
    await cluster.restart("far");
    await expect.poll(() => readAcross(cluster)).toBe("denied");
    expect(await cluster.keepRevoked(others(slots - 1))).toEqual(kept);
    expect(await cluster.keepRevoked(others(slots))).toEqual([{ node: "far", outcome: "full" }]);
  });
});

test.each(["linux", "nodejs", "microbit-v2"])(
  "a %s node's image starts with the project's list, which is no part of its identity",
  async (platform) => {
    const { files, start, wire } = projectWith(platform);
    const cluster = await start([wire]);
    expect(await readAcross(cluster)).toBe("denied");
    const [without] = await imagesOf(files, { sim: false, nodes: ["far"] });
    expect(await cluster.identityOf("far")).toBe(without.identity);
  },
);

test("an image is not built for a board that could not keep its list", async () => {
  const { files } = projectWith("microbit-v2");
  expect(await build(files, { sim: false, revoked: others(33) })).toMatchObject({
    ok: false,
    diagnostics: [{ code: "too-many-revoked", message: expect.stringContaining("33") }],
  });
});

test("a Linux node starts an empty file, and leaves one that is no list as it is", async () => {
  const [{ file }] = await imagesOf(projectWith("linux").files, { sim: false, nodes: ["far"] });
  const list = join(await scratchFolder(), "revoked");
  const runWith = (text: string) => {
    writeFileSync(list, text);
    const descriptor = openSync(list, "r+");
    const stdio = ["ignore", "ignore", "pipe", descriptor];
    const { stderr } = spawnSync(file, ["--revoked", "3"], { stdio, encoding: "utf8" });
    closeSync(descriptor);
    return [stderr, readFileSync(list, "utf8")];
  };
  expect(runWith("")).toEqual(["", "AERV\x01\0\0\0"]);
  for (const text of ["AERV", "AERV\x02\0\0\0", "some other file\n"]) {
    expect(runWith(text)).toEqual([expect.stringContaining("neither empty nor a list"), text]);
  }
});
