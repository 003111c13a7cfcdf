import { chmod, mkdir, readdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Keyring, mint, narrow, revocationOf } from "@ambience/caplets";
import { maxRevoked } from "@ambience/manifest-model";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../kernel/test/support/projects.ts";
import {
  followRevoked,
  listRevoked,
  projectKey,
  revokeToken,
  rotateKey,
} from "../src/project/index.ts";
import { addRevoked } from "../src/project/keys/revoked.ts";

test("a project makes one key of its own, and refuses one that is damaged", async () => {
  const root = await scratchFolder();
  const [key, ...others] = await Promise.all([1, 2, 3].map(() => projectKey(root)));
  expect(key).toHaveLength(32);
  expect([...others, await projectKey(root)]).toEqual([key, key, key]);
  expect(await projectKey(await scratchFolder())).not.toEqual(key);

  const file = join(root, ".ambience/keys/project.key");
  expect(await readdir(join(file, ".."))).toEqual(["project.key"]);
  expect((await stat(file)).mode & 0o077).toBe(0);
  await writeFile(file, "12ab\n");
  await expect(projectKey(root)).rejects.toThrow("project.key is damaged");
});

test("a key has a version, and one of bare digits is still read and made private", async () => {
  const root = await scratchFolder();
  const digits = Buffer.from(await projectKey(root)).toString("hex");
  const [folder, file] = [".ambience/keys", ".ambience/keys/project.key"].map((to) =>
    join(root, to),
  );
  expect(await readFile(file, "utf8")).toBe(`ambience-key 1 ${digits}\n`);

  await writeFile(file, `\uFEFF${digits}\r\n`);
  await Promise.all([chmod(folder, 0o755), chmod(file, 0o644)]);
  expect(await projectKey(root)).toEqual(Buffer.from(digits, "hex"));
  expect([(await stat(folder)).mode & 0o777, (await stat(file)).mode & 0o777]).toEqual([
    0o700, 0o600,
  ]);

  await writeFile(file, `ambience-key 2 ${digits}\n`);
  await expect(projectKey(root)).rejects.toThrow(
    /^\S+ is from a newer Ambience. Update this one.$/,
  );
});

async function projectWithKey() {
  const root = await scratchFolder();
  const keyring = new Keyring(await projectKey(root));
  return { root, keyring, list: join(root, ".ambience/keys/revoked.json") };
}

test("a revoked token is listed once, until it expires, and nothing secret is", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: 1_000_000 });
  onTestFinished(() => void vi.useRealTimers());
  const { root, keyring, list } = await projectWithKey();
  const lasting = mint(keyring, "shed.led");
  const brief = narrow(mint(keyring, "probe", { expires: 2000 }), { expires: 3000 });
  await Promise.all([lasting, lasting].map((token) => revokeToken(root, token)));
  await revokeToken(root, brief);
  const revoked = [
    { id: revocationOf(lasting), instance: "shed.led", revokedAt: 1000 },
    { id: revocationOf(brief), instance: "probe", expires: 2000, revokedAt: 1000 },
  ];
  expect(await listRevoked(root)).toEqual(revoked);
  expect(JSON.parse(await readFile(list, "utf8"))).toEqual({ format: 1, revoked });
  expect((await stat(list)).mode & 0o077).toBe(0);

  vi.setSystemTime(2_000_000);
  expect(await listRevoked(root)).toEqual(revoked.slice(0, 1));
  await expect(revokeToken(root, mint(Keyring.fromSeed(1), "probe"))).rejects.toThrow(
    "does not come from this project's key",
  );
});

test("revocations at the same moment are all kept, and a watcher hears of them", async () => {
  const { root, keyring } = await projectWithKey();
  const [life, heard] = [new AbortController(), vi.fn()];
  onTestFinished(() => life.abort());
  await followRevoked(root, life.signal, heard, expect.unreachable);
  expect(heard.mock.calls).toEqual([[[]]]);
  await Promise.all(Array.from({ length: 8 }, () => revokeToken(root, mint(keyring, "probe"))));
  expect(await listRevoked(root)).toHaveLength(8);
  await vi.waitUntil(() => heard.mock.lastCall[0].length === 8, 30_000);
});

test("a list that is full, damaged or a link is refused and left as it is", async () => {
  const { root, list } = await projectWithKey();
  const entry = (index: number) => ({
    id: `${index}`.padStart(16, "0"),
    instance: "a",
    revokedAt: 1,
  });
  const listOf = (revoked: unknown[]) => JSON.stringify({ format: 1, revoked });
  for (const [text, problem] of [
    [listOf(Array.from({ length: maxRevoked }, (_, index) => entry(index))), "at most 1024"],
    ["", "it is not JSON"],
    ["null", "it is not a list"],
    ['{ "format": 2 }', "from a newer Ambience"],
    [listOf([entry(1), null]), "entry 2 is not a revocation"],
    [listOf([{ ...entry(1), expires: "soon" }]), "entry 1 is not a revocation"],
  ]) {
    await writeFile(list, text);
    await expect(addRevoked(root, entry(maxRevoked))).rejects.toThrow(problem);
    expect(await readFile(list, "utf8")).toBe(text);
  }
  const other = await projectWithKey();
  await symlink(list, other.list);
  await expect(listRevoked(other.root)).rejects.toThrow("symbolic link");
});

test("rotation replaces the key, and removes the list and the images that held it", async () => {
  const { root, keyring } = await projectWithKey();
  const before = await projectKey(root);
  await revokeToken(root, mint(keyring, "probe"));
  for (const name of ["build", "sim"]) await mkdir(join(root, ".ambience", name));
  await rotateKey(root);
  expect(await projectKey(root)).not.toEqual(before);
  expect(await readdir(join(root, ".ambience/keys"))).toEqual(["project.key"]);
  expect(await readdir(join(root, ".ambience"))).toEqual([".gitignore", "keys", "sim"]);
});
