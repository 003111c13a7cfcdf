import { once } from "node:events";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import type { FileChange, HomeListing } from "@ambience/studio-api";
import { Uint8ArrayReader, ZipReader, type ZipWriterAddDataOptions } from "@zip.js/zip.js";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { copyGreenhouse } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { introductionOf } from "../src/home/cards.ts";
import { OpenProjects } from "../src/home/open-projects.ts";
import { projectKey } from "../src/project/index.ts";
import { unzipFolder } from "../src/project/zip.ts";
import { serve } from "./support/studio.ts";
import { zipOf } from "./support/zip-of.ts";

const manifest = { "deployment.yaml": "format: 1\n" };

test("a copy of an example is served beside the first project, until it is removed", async () => {
  const { get, send, connect, project, projectsDirectory } = await serve(await copyGreenhouse());
  const create = (name: string, example?: string) =>
    send("POST", "/api/projects", { name, example });
  const { address } = await (await create("ma serre é", "greenhouse")).json();
  expect((await create("ma serre é")).status).toBe(422);
  expect((await create("../beside")).status).toBe(400);
  expect((await create("other", "../apps")).status).toBe(404);

  const { projects, examples }: HomeListing = await (await get("/api/home")).json();
  expect(projects.map((each) => each.address)).toEqual(["/", address]);
  expect(projects[1]?.outline?.nodes[0]).toMatchObject({ name: "shed", instances: ["probe"] });
  expect(examples.length).toBeGreaterThan(1);
  expect(examples.filter(({ title, about, outline }) => !title || !about || !outline)).toEqual([]);

  const { next } = await connect<FileChange>(`${address}api/changes`);
  await send("PUT", `${address}api/file`, { path: "notes.md", text: "mine", base: null });
  expect(await next()).toMatchObject({ path: "notes.md" });
  expect((await project()).files.map(({ path }) => path)).not.toContain("notes.md");

  await send("DELETE", `/api${address.slice(0, -1)}`, {});
  expect((await get(address)).url).toContain("/home?missing=");
  const [aside = ""] = await readdir(join(projectsDirectory, ".removed"));
  expect(await readFile(join(projectsDirectory, ".removed", aside, "notes.md"), "utf8")).toBe(
    "mine",
  );
});

test("a project is closed once idle, even if its last request hung up early", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const close = vi.fn();
  const response = new PassThrough().destroy();
  await once(response, "close");
  await new OpenProjects().use("garden", response, async () => ({ close, ready() {} }) as never);
  await vi.runAllTimersAsync();
  expect(close).toHaveBeenCalledOnce();
});

test("a project that fails to open does not make a later opening forgotten", async () => {
  const projects = new OpenProjects();
  const close = vi.fn();
  const failing = projects.use("garden", new PassThrough(), () =>
    Promise.reject(new Error("gone")),
  );
  const closing = projects.close("garden");
  const again = projects.use(
    "garden",
    new PassThrough(),
    async () => ({ close, ready() {} }) as never,
  );
  await Promise.allSettled([failing, closing, again]);
  await projects.closeAll();
  expect(close).toHaveBeenCalledOnce();
});

test("a card takes a page's title and first prose", () => {
  const page =
    "# The `pond`\n![plan](a.png)\n\n    npm start\n\nIt **counts**\n[frogs](f.md).\n\nMore.";
  expect(introductionOf(page)).toEqual({ title: "The pond", about: "It counts frogs." });
});

describe("zips", () => {
  test("a project comes back byte for byte, and no key leaves it", async () => {
    const root = await copyGreenhouse();
    await projectKey(root);
    const extras = {
      "server.pem": "secret",
      "é.md": "\uFEFFa\r\nb",
      "plan.png": "\0\xff",
      "wide.md": "a\0b\0",
    };
    for (const [path, text] of Object.entries(extras)) await writeFile(join(root, path), text);
    const { get, sendBytes, project, projectsDirectory } = await serve(root);
    const zip = new Uint8Array(await (await get("/api/export")).arrayBuffer());
    const entries = await new ZipReader(new Uint8ArrayReader(zip)).getEntries();
    expect(entries.filter(({ filename }) => /key|pem|ambience/.test(filename))).toEqual([]);

    expect((await sendBytes("POST", "/api/projects/back/zip", zip)).status).toBe(200);
    for (const { path } of [
      ...(await project()).files,
      { path: "plan.png" },
      { path: "wide.md" },
    ]) {
      expect(await readFile(join(projectsDirectory, "back", path))).toEqual(
        await readFile(join(root, path)),
      );
    }
  });

  test("one from a Mac or Windows gives its project, and names what is left out", async () => {
    const { files, skipped } = await unzipFolder(
      await zipOf({
        "work\\lab\\deployment.yaml": "",
        "work\\lab\\tests\\a.yaml": "",
        "work/lab/.ambience/keys/project.key": "",
        "__MACOSX/work/lab/._deployment.yaml": "",
        "./work//lab/./notes.md": "",
        ".Trash/deployment.yaml": "",
        "work/lab/run.sh": "",
        "work/beside.md": "",
      }),
    );
    expect([...files.keys()]).toEqual(["deployment.yaml", "tests/a.yaml", "notes.md"]);
    expect(skipped).toEqual(["run.sh", "work/beside.md"]);
  });

  test.each<[string, Record<string, string>, ZipWriterAddDataOptions?]>([
    ["outside the project", { ...manifest, "../notes.md": "" }],
    ["outside the project", { ...manifest, "/notes.md": "" }],
    ["outside the project", { ...manifest, "docs\\..\\..\\notes.md": "" }],
    ["twice", { ...manifest, "a.md": "", "A.md": "" }],
    ["docs/a.md twice", { ...manifest, "docs/a.md": "", "docs/a.md/b.md": "" }],
    ["no deployment.yaml", { "notes.md": "" }],
    ["several projects", { "a/deployment.yaml": "", "b/deployment.yaml": "" }],
    ["limit of 1 MiB", { ...manifest, "notes.md": "a".repeat(2 << 20) }],
    ["symbolic link", manifest, { unixMode: 0o120777 }],
    ["password", manifest, { password: "frog" }],
  ])("one is refused with “%s”", async (words, files, options) => {
    await expect(unzipFolder(await zipOf(files, options))).rejects.toThrow(words);
  });

  test("one that is compressed with LZMA is not called damaged", async () => {
    const zip = await zipOf(manifest, { level: 0 });
    const lzma = 14;
    zip.writeUInt16LE(lzma, 8);
    zip.writeUInt16LE(lzma, zip.lastIndexOf("PK\x01\x02") + 10);
    await expect(unzipFolder(zip)).rejects.toThrow("Zip it again with Deflate");
  });

  test("one that is cut short, altered or understates a size is refused, and leaves nothing", async () => {
    const { sendBytes, projectsDirectory } = await serve(await copyGreenhouse());
    const altered = await zipOf(manifest, { level: 0 });
    altered.write("F", altered.indexOf("format"));
    const understated = await zipOf({ "deployment.yaml": "a".repeat(2 << 20) });
    const sizeInDirectory = understated.lastIndexOf("PK\x01\x02") + 24;
    understated.writeUInt32LE(10, sizeInDirectory);
    for (const zip of [altered, understated, altered.subarray(0, 40), Buffer.from("text")]) {
      const response = await sendBytes("POST", "/api/projects/bad/zip", zip);
      expect(await response.json()).toEqual({ message: "This file is not a zip, or is damaged." });
    }
    expect(await readdir(projectsDirectory).catch(() => [])).toEqual([]);
  });
});
