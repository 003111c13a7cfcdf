import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Uint8ArrayReader, ZipReader, type ZipWriterAddDataOptions } from "@zip.js/zip.js";
import { expect, test } from "vitest";
import { copyGreenhouse } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { projectKey } from "../src/project/index.ts";
import { unzipFolder } from "../src/project/zip.ts";
import { serve } from "./support/studio.ts";
import { zipOf } from "./support/zip-of.ts";

const manifest = { "deployment.yaml": "format: 1\n" };

test("a project comes back from its zip byte for byte, and no key leaves it", async () => {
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
  for (const { path } of [...(await project()).files, { path: "plan.png" }, { path: "wide.md" }]) {
    expect(await readFile(join(projectsDirectory, "back", path))).toEqual(
      await readFile(join(root, path)),
    );
  }
});

test("a zip from a Mac or Windows gives its project, and names what is left out", async () => {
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
])("a zip is refused with “%s”", async (words, files, options) => {
  await expect(unzipFolder(await zipOf(files, options))).rejects.toThrow(words);
});

test("a zip that is compressed with LZMA is not called damaged", async () => {
  const zip = await zipOf(manifest, { level: 0 });
  const lzma = 14;
  zip.writeUInt16LE(lzma, 8);
  zip.writeUInt16LE(lzma, zip.lastIndexOf("PK\x01\x02") + 10);
  await expect(unzipFolder(zip)).rejects.toThrow("Zip it again with Deflate");
});

test("a zip that is cut short, altered or understates a size is refused, and leaves nothing", async () => {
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
