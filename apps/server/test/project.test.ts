import {
  chmod,
  mkdir,
  readdir,
  readFile,
  rm,
  stat,
  symlink,
  utimes,
  writeFile,
} from "node:fs/promises";
import { dirname, join } from "node:path";
import type { FileChange } from "@ambience/studio-api";
import { describe, expect, test } from "vitest";
import { copyGreenhouse } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { serve } from "./support/studio.ts";

const path = "deployment.yaml";

async function open() {
  const root = await copyGreenhouse();
  const onDisk = (at: string) => readFile(join(root, at), "utf8");
  return { root, onDisk, ...(await serve(root)) };
}

describe("saving", () => {
  test("creates, replaces and deletes a file, and leaves nothing else behind", async () => {
    const { root, save, onDisk } = await open();
    const at = "services/fan/fan.cpp";
    const made = await save({ path: at, text: "one", base: null });
    const changed = await save({ path: at, text: "two", base: made.revision });
    expect(await onDisk(at)).toBe("two");
    expect(await readdir(join(root, "services/fan"))).toEqual(["fan.cpp"]);
    await save({ path: at, text: null, base: changed.revision });
    expect(await readdir(join(root, "services"))).toEqual(["probe", "thermostat"]);
  });

  test("keeps a file's BOM, line ends and mode, and shows none of them", async () => {
    const { root, file, save, onDisk } = await open();
    await writeFile(join(root, path), "\uFEFFa\r\nb");
    await chmod(join(root, path), 0o640);
    const { text, revision } = await file(path);
    expect(text).toBe("a\nb");
    await save({ path, text: "a\nb\né", base: revision });
    expect(await onDisk(path)).toBe("\uFEFFa\r\nb\r\né");
    expect((await stat(join(root, path))).mode & 0o777).toBe(0o640);
  });

  test("a reader never sees half of a save", async () => {
    const { save, onDisk } = await open();
    const texts = ["a", "b"].map((letter) => letter.repeat(500_000));
    let { revision } = await save({ path: "notes.md", text: texts[0] ?? "", base: null });
    let isSaving = true;
    const saving = (async () => {
      for (const text of [...texts, ...texts, ...texts]) {
        ({ revision } = await save({ path: "notes.md", text, base: revision }));
      }
    })().finally(() => {
      isSaving = false;
    });
    while (isSaving) expect(texts.includes(await onDisk("notes.md"))).toBe(true);
    await saving;
  });

  test.each([
    ["UTF-16", Buffer.from("\uFEFFformat: 1", "utf16le"), "UTF-16", { line: 1, column: 1 }],
    ["Latin-1", Buffer.from("a\n# été", "latin1"), "not UTF-8", { line: 2, column: 3 }],
    ["too large", Buffer.alloc(2 << 20, "a"), "limit of 1 MiB", { line: 1, column: 1 }],
  ])("names a file that is %s, and will not replace it", async (_, bytes, words, start) => {
    const { root, project, save } = await open();
    await writeFile(join(root, path), bytes);
    expect((await project()).unreadable).toMatchObject([
      { file: path, start, message: expect.stringContaining(words) },
    ]);
    expect(await save({ path, text: "", base: null })).toMatchObject({ status: 422 });
    expect(bytes.equals(await readFile(join(root, path)))).toBe(true);
  });

  test("refuses what it could not read back, and a malformed request", async () => {
    const { save, send } = await open();
    const notes = (text: string) => save({ path: "notes.md", text, base: null });
    expect(await notes("a".repeat(2 << 20))).toMatchObject({ status: 413 });
    expect(await notes("a zero: \0")).toMatchObject({ status: 422 });
    const malformed = await send("PUT", "/api/file", { path });
    expect(malformed.status).toBe(400);
    expect((await malformed.json()).message).toContain("text");
  });
});

describe("a second writer loses nobody's work", () => {
  test("a stale save or delete gets the other's text back", async () => {
    const { root, file, save, onDisk } = await open();
    const { revision: base } = await file(path);
    await writeFile(join(root, path), "theirs");
    const refused = { status: 409, saved: false, current: { text: "theirs" } };
    expect(await save({ path, text: "mine", base })).toMatchObject(refused);
    expect(await save({ path, text: null, base })).toMatchObject(refused);
    expect(await save({ path, text: "mine", base: null })).toMatchObject(refused);
    expect(await onDisk(path)).toBe("theirs");
    await rm(join(root, path));
    expect(await save({ path, text: "mine", base })).toMatchObject({ status: 409, current: null });
  });

  test.each([1, 2])("tabs that race through %i server(s) each keep their line", async (count) => {
    const { root, onDisk, ...first } = await open();
    const servers = count === 1 ? [first] : [first, await serve(root)];
    const lines = Array.from({ length: 12 }, (_, tab) => `# tab ${tab}`);
    const start = await first.file(path);
    const append = async (line: string, tab: number) => {
      const { save } = servers[tab % count] ?? first;
      for (let current = start; current; ) {
        ({ current } = await save({
          path,
          text: `${current.text}${line}\n`,
          base: current.revision,
        }));
      }
    };
    await Promise.all(lines.map(append));
    expect((await onDisk(path)).match(/# tab \d+/g)?.sort()).toEqual(lines.sort());
  });

  test("a lock left by a server that was killed holds nobody up", async () => {
    const { root, save } = await open();
    await writeFile(join(root, ".saving.lock"), "");
    await utimes(join(root, ".saving.lock"), 0, 0);
    expect(await save({ path: "notes.md", text: "x", base: null })).toMatchObject({ saved: true });
    expect(await readdir(root)).not.toContain(".saving.lock");
  });

  test("every tab hears of a save, an outside edit, a new folder and a removal", async () => {
    const { root, file, save, connect } = await open();
    const { next } = await connect<FileChange>("/api/changes");
    const { revision } = await save({ path, text: "saved", base: (await file(path)).revision });
    expect(await next()).toEqual({ path, current: { path, text: "saved", revision } });
    await writeFile(join(root, path), "outside");
    await next(({ current }) => current?.text === "outside");
    await mkdir(join(root, "services/fan"));
    await writeFile(join(root, "services/fan/fan.cpp"), "new");
    await next(({ current }) => current?.text === "new");
    await rm(join(root, path));
    expect(await next((change) => change.path === path)).toEqual({ path, current: null });
  });
});

describe("nothing outside the project is touched", () => {
  test("a path must name a project file", async () => {
    const { root, save } = await open();
    const beside = join(dirname(root), "notes.md");
    const paths = [beside, "../notes.md", "services/../../notes.md", "services\\..\\notes.md"];
    for (const at of [...paths, ".git/notes.md", "run.sh", "", "a\0.md", "build/unseen.md"]) {
      expect(await save({ path: at, text: "x", base: null }), at).toMatchObject({ status: 400 });
    }
    expect(await readdir(dirname(root))).toEqual(["my greenhouse"]);
  });

  test("links are neither read nor written through", async () => {
    const { root, project, save, send, get } = await open();
    const outside = join(dirname(root), "outside");
    await mkdir(join(outside, "sim"), { recursive: true });
    await writeFile(join(outside, "sim/private.cpp"), "private");
    await symlink(outside, join(root, ".ambience"));
    const built = await (await send("POST", "/api/builds", { sim: true })).text();
    expect(built).toContain(".ambience is a symbolic link");
    expect((await get("/api/generated/sim")).status).toBe(403);

    await symlink(join(outside, "sim"), join(root, "services/linked"));
    await symlink(join(outside, "sim/private.cpp"), join(root, "services/probe/linked.cpp"));
    const { files, unreadable } = await project();
    expect(files.map(({ text }) => text)).not.toContain("private");
    expect(unreadable.map(({ file }) => file)).toEqual([
      "services/linked",
      "services/probe/linked.cpp",
    ]);
    for (const at of ["services/linked/new.cpp", "services/probe/linked.cpp"]) {
      expect(await save({ path: at, text: "x", base: null }), at).toMatchObject({ status: 422 });
    }
    expect(await readdir(outside, { recursive: true })).toEqual(["sim", "sim/private.cpp"]);
    expect(await readFile(join(outside, "sim/private.cpp"), "utf8")).toBe("private");
  });
});
