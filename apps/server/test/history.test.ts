import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Difference, maxAssetBytes, type VersionSummary } from "@ambience/studio-api";
import { expect, onTestFinished, test, vi } from "vitest";
import { copyGreenhouse } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { History } from "../src/history/history.ts";
import { ProjectFolder } from "../src/project/index.ts";
import { maxProjectAssetBytes } from "../src/project/limits.ts";
import { serve } from "./support/studio.ts";

const picture = Buffer.from([0x89, 0, 0xff, 13, 10]);

async function openHistory(limits?: { versions: number; bytes: number }) {
  const root = await copyGreenhouse();
  const history = new History(
    await ProjectFolder.open(root),
    (error) => expect.fail(String(error)),
    limits,
  );
  const recordNote = async (text: string, name?: string) => {
    await writeFile(join(root, "notes.md"), text);
    await history.record({ name });
  };
  const notes = async () => {
    const kept = await Promise.all((await history.list()).map(({ id }) => history.differences(id)));
    return kept.map(([difference]) => difference?.earlier ?? "the present");
  };
  return { root, store: join(root, ".ambience/history"), history, recordNote, notes };
}

test("what a save replaces or deletes is in the history, also for the next server", async () => {
  const root = await copyGreenhouse();
  const first = await serve(root);
  const { path, text, revision } = await first.file("deployment.yaml");
  await first.save({ path, text: "# wiped", base: revision });
  const made = await first.save({ path: "notes.md", text: "brief", base: null });
  await first.save({ path: "notes.md", text: null, base: made.revision });
  await first.close();

  const { get } = await serve(root);
  const versions: VersionSummary[] = await (await get("/api/history")).json();
  expect(versions.map(({ changed }) => changed)).toEqual([["notes.md"], [path, "notes.md"], []]);
  const since = async (index: number): Promise<Difference[]> =>
    (await get(`/api/history/${versions[index]?.id}`)).json();
  expect(await since(1)).toEqual([{ path: "notes.md", earlier: "brief", now: null }]);
  expect(await since(2)).toEqual([{ path, earlier: text, now: "# wiped" }]);
  expect((await get("/api/history/1")).status).toBe(404);
});

test("a minute of typing makes one more version", async () => {
  const { root, history } = await openHistory();
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  for (const text of ["a", "ab", "abc"]) {
    await history.beforeSave({ path: "notes.md", text, base: null });
    await writeFile(join(root, "notes.md"), text);
  }
  expect(await history.list()).toHaveLength(1);
  vi.advanceTimersByTime(60_000);
  expect(await history.list()).toMatchObject([{ changed: ["notes.md"] }, {}]);
});

test("a picture is added once, renamed, deleted and restored, byte for byte", async () => {
  const root = await copyGreenhouse();
  const { get, send, sendBytes, project } = await serve(root);
  const add = async (path: string, bytes = picture) =>
    (await sendBytes("PUT", `/api/assets/${encodeURIComponent(path)}`, bytes)).status;
  expect(await add("pictures/a b.png")).toBe(204);
  expect(await add("pictures/a b.png", Buffer.from("other"))).toBe(422);
  for (const path of ["../a.png", ".ambience/a.png", "run.sh", "deployment.yaml"]) {
    expect(await add(path), path).toBe(400);
  }
  const path = "docs/é/b.png";
  await send("POST", "/api/asset-moves", { from: "pictures/a b.png", to: path });
  const served = await get(`/api/assets/${path}`);
  expect(served.headers.get("content-security-policy")).toContain("sandbox");
  expect(Buffer.from(await served.arrayBuffer())).toEqual(picture);

  await send("POST", "/api/asset-moves", { from: path, to: null });
  expect((await project()).assets).toEqual([]);
  const [{ id }] = await (await get("/api/history")).json();
  await send("POST", `/api/history/${id}/restore`, { assets: [path] });
  expect(await readFile(join(root, path))).toEqual(picture);
});

test("a picture that is too large to keep is neither deleted nor restored over", async () => {
  const root = await copyGreenhouse();
  const { get, send } = await serve(root);
  await writeFile(join(root, "a.png"), picture);
  await send("POST", "/api/history", { name: "small" });
  await writeFile(join(root, "a.png"), Buffer.alloc(maxAssetBytes + 1));
  const [{ id }] = await (await get("/api/history")).json();
  expect((await send("POST", `/api/history/${id}/restore`, { assets: ["a.png"] })).status).toBe(
    413,
  );
  expect((await send("POST", "/api/asset-moves", { from: "a.png", to: null })).status).toBe(413);
  expect((await readFile(join(root, "a.png"))).length).toBe(maxAssetBytes + 1);
});

test("a folder with too many pictures still has a history, and one can be deleted", async () => {
  const root = await copyGreenhouse();
  for (let count = 0; count < maxProjectAssetBytes / maxAssetBytes; count++) {
    await writeFile(join(root, `${count}.png`), Buffer.alloc(maxAssetBytes));
  }
  await writeFile(join(root, "z.png"), picture);
  const { get, send } = await serve(root);
  expect((await send("POST", "/api/asset-moves", { from: "z.png", to: null })).status).toBe(204);
  const [{ id }] = await (await get("/api/history")).json();
  await send("POST", `/api/history/${id}/restore`, { assets: ["z.png"] });
  expect(await readFile(join(root, "z.png"))).toEqual(picture);
});

test("past its count it drops the oldest that has no name, with what only that one held", async () => {
  const { store, recordNote, notes } = await openHistory({ versions: 3, bytes: 1 << 20 });
  await recordNote("one", "handed in");
  for (const text of ["two", "three"]) await recordNote(text);
  const filesWhenFull = (await readdir(store)).length;
  for (const text of ["four", "five", "five"]) await recordNote(text);
  expect(await notes()).toEqual(["the present", "four", "one"]);
  expect(await readdir(store)).toHaveLength(filesWhenFull);
});

test("past its size it drops the oldest", async () => {
  const { recordNote, notes } = await openHistory({ versions: 9, bytes: 250_000 });
  for (const letter of "abc") await recordNote(letter.repeat(100_000));
  expect((await notes()).map((text) => text.slice(0, 3))).toEqual(["the", "bbb"]);
});

test("a version that fails to open keeps its contents", async () => {
  const { store, recordNote } = await openHistory();
  await mkdir(join(store, "1.json"), { recursive: true });
  await writeFile(join(store, "a".repeat(32)), "perhaps its own");
  await recordNote("one");
  expect(await readdir(store)).toContain("a".repeat(32));
});

test("damage is reported, and a newer studio's versions are left alone", async () => {
  const { store, history, recordNote } = await openHistory({ versions: 2, bytes: 1 << 20 });
  await recordNote("one");
  const theirs = { "1.json": '{"format": 2}', "2.json": "{ oops", ["a".repeat(32)]: "theirs" };
  for (const [name, text] of Object.entries(theirs)) await writeFile(join(store, name), text);
  await recordNote("two");
  expect(await readdir(store)).toEqual(expect.arrayContaining(Object.keys(theirs)));

  const oldest = (await history.list()).at(-1)?.id ?? 0;
  const { files } = JSON.parse(await readFile(join(store, `${oldest}.json`), "utf8"));
  await writeFile(join(store, files["notes.md"]), "eno");
  await expect(history.differences(oldest)).rejects.toThrow("damaged");
});
