import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js";
import { expect, test } from "vitest";
import { copyGreenhouseWithoutBoard } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { keysIn, keysOfGreenhouse } from "./support/secrets.ts";
import { serve } from "./support/studio.ts";

async function filesUnder(folder: string): Promise<Buffer[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  expect(files).not.toEqual([]);
  return Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name))));
}

/** A refusal holds no key either, and would prove nothing. */
async function bytesOf(answer: Promise<Response>, status = 200): Promise<Buffer> {
  const response = await answer;
  expect(response.status, response.url).toBe(status);
  return Buffer.from(await response.arrayBuffer());
}

test("of all that the server gives or keeps, only a real image holds keys, and only its node's", async () => {
  const root = await copyGreenhouseWithoutBoard();
  const { get, send, sendBytes, projectsDirectory } = await serve(root);
  async function build(sim: boolean) {
    const events = await bytesOf(send("POST", "/api/builds", { sim }));
    const built = JSON.parse(String(events).trim().split("\n").at(-1));
    const images = built.images.map(({ sha256 }) => bytesOf(get(`/api/images/${sha256}`)));
    return { events, images: await Promise.all<Buffer>(images) };
  }
  const [real, simulated] = [await build(false), await build(true)];
  const keys = await keysOfGreenhouse(root);
  expect(real.images.map((image) => keysIn(keys, [image]))).toEqual([
    ["node hub"],
    ["node shed", "instance probe"],
    ["node tab", "instance thermostat"],
  ]);

  expect((await send("POST", "/api/history", { name: "built" })).ok).toBe(true);
  const zip = await bytesOf(get("/api/export"));
  const entries = await new ZipReader(new Uint8ArrayReader(new Uint8Array(zip))).getEntries();
  const unzipped = entries.flatMap((entry) =>
    entry.directory === false ? entry.getData(new Uint8ArrayWriter()) : [],
  );
  expect(unzipped).not.toEqual([]);
  const routes = ["project", "home", "history", "generated/real"];
  expect(
    keysIn(keys, [
      real.events,
      simulated.events,
      ...simulated.images,
      ...(await Promise.all(unzipped)),
      ...(await Promise.all(routes.map((route) => bytesOf(get(`/api/${route}`))))),
      await bytesOf(get("/api/assets/.ambience/keys/project.key"), 400),
      ...(await filesUnder(join(root, ".ambience/history"))),
      ...(await filesUnder(join(root, ".ambience/sim"))),
    ]),
  ).toEqual([]);

  expect((await sendBytes("POST", "/api/projects/shared/zip", zip)).ok).toBe(true);
  const theirs = await keysOfGreenhouse(join(projectsDirectory, "shared"));
  expect(keysIn(keys, [...theirs.values()])).toEqual([]);
});
