import { createHash, randomUUID } from "node:crypto";
import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { BuildEvent, BuildRequest, GeneratedFile } from "@ambience/studio-api";
import { expect, onTestFinished, test, vi } from "vitest";
import { copyGreenhouse, edit } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { Builds } from "../src/builds/builds.ts";
import { ProjectFolder } from "../src/project/index.ts";
import { serve } from "./support/studio.ts";

const probe = "services/probe/probe.cpp";

async function open() {
  const root = await copyGreenhouse();
  const studio = await serve(root);

  async function build(request: BuildRequest): Promise<BuildEvent[]> {
    const text = await (await studio.send("POST", "/api/builds", request)).text();
    return text.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  }

  async function images(request: BuildRequest) {
    const last = (await build(request)).at(-1);
    if (last?.type !== "built") throw new Error(JSON.stringify(last));
    return last.images;
  }

  /** Something that no cache has seen. */
  const makeNovel = () => edit(root, probe, "AE_SERVICE", `// ${randomUUID()}\nAE_SERVICE`);
  const download = async (name: string) =>
    Buffer.from(await (await studio.get(`/api/images/${name}`)).arrayBuffer());
  return { root, build, images, makeNovel, download, ...studio };
}

test("serves each image by its hash, and rebuilds only the nodes that a move touches", async () => {
  const { root, images, download, get } = await open();
  const first = await images({ sim: true });
  expect(first.map(({ node }) => node)).toEqual(["hub", "shed", "tab"]);
  await edit(root, "deployment.yaml", "in: tab", "in: hub");
  await images({ sim: true });
  await edit(root, "deployment.yaml", "in: hub", "in: shed");
  const moved = await images({ sim: true });
  expect(moved.filter(({ rebuilt }) => rebuilt).map(({ node }) => node)).toEqual(["hub", "shed"]);

  for (const { sha256 } of [...first, ...moved]) {
    const bytes = await download(sha256);
    expect(createHash("sha256").update(bytes).digest("hex")).toBe(sha256);
  }
  expect((await get(`/api/images/${"0".repeat(64)}`)).status).toBe(404);

  const generated: GeneratedFile[] = await (await get("/api/generated/sim")).json();
  expect(generated.some(({ text }) => text.includes("average"))).toBe(true);
  expect(await (await get("/api/generated/real")).json()).toEqual([]);
});

test("a class that builds the same text compiles it once, in one project or in copies", async () => {
  const [first, copy] = [await open(), await open()];
  const comment = `// ${randomUUID()}\nAE_SERVICE`;
  for (const { root } of [first, copy]) await edit(root, probe, "AE_SERVICE", comment);
  const together = await Promise.all([first.build({ sim: true }), first.build({ sim: true })]);
  const builds = [...together, await copy.build({ sim: true })];

  const isWork = (event: BuildEvent) =>
    event.type === "progress" && !/^Waiting/.test(event.message);
  expect(builds.filter((events) => events.some(isWork))).toHaveLength(1);
  expect(builds.map((events) => events.at(-1)?.type)).toEqual(["built", "built", "built"]);
});

test("builds one board, as ELF, HEX and BIN", async () => {
  const { images, download, get } = await open();
  const built = await images({ sim: false, nodes: ["shed"] });
  expect(built).toMatchObject([{ node: "shed", platform: "microbit-v2" }]);
  const sha256 = built[0]?.sha256 ?? "";
  expect((await download(sha256)).toString("latin1", 0, 4)).toBe("\x7fELF");
  expect((await download(`${sha256}.hex`)).toString()).toMatch(/:00000001FF\s*$/);
  const stackTop = (await download(`${sha256}.bin`)).readUint32LE(0);
  expect(stackTop >>> 20).toBe(0x200);
  const { headers } = await get(`/api/images/${sha256}.hex`);
  expect(headers.get("content-disposition")).toBe('attachment; filename="shed.hex"');
});

test("locates a fault in the C++ or the manifest, and names an unknown node", async () => {
  const { root, build } = await open();
  const failure = async (nodes?: string[]) => (await build({ sim: true, nodes })).at(-1);
  const at = (file: string, line: number) => ({
    type: "failed",
    diagnostics: [{ file, start: { line } }],
  });
  expect(await failure(["barn"])).toMatchObject({ message: 'There is no node "barn".' });
  await edit(root, probe, "++taken_", "++given_");
  expect(await failure()).toMatchObject(at(probe, 7));
  await edit(root, "deployment.yaml", "in: tab", "in: tub");
  expect(await failure()).toMatchObject(at("deployment.yaml", 21));
});

test("streams progress, and hanging up cancels the build", async () => {
  const { root, send, get, images, makeNovel } = await open();
  await makeNovel();
  const hangUp = new AbortController();
  const { body } = await send("POST", "/api/builds", { sim: true }, hangUp.signal);
  const firstLines = await body?.pipeThrough(new TextDecoderStream()).getReader().read();
  expect(firstLines?.value).toContain('"type":"progress"');
  hangUp.abort();

  // This waits its turn behind the build.
  await get("/api/generated/sim");
  const written = await readdir(join(root, ".ambience/sim"), { recursive: true });
  expect(written.filter((name) => name.endsWith("shed.wasm"))).toEqual([]);
  expect(await images({ sim: true })).toHaveLength(3);
  expect(await readdir(join(root, ".ambience/sim"), { recursive: true })).toContainEqual(
    expect.stringMatching(/shed\.wasm$/),
  );
});

test("hanging up before a build's first event prints nothing", async () => {
  const { root, send, get, save } = await open();
  const printed = vi.spyOn(console, "error");
  onTestFinished(() => printed.mockRestore());
  // A save that waits for this lock keeps the build from reading the project.
  const lock = join(root, ".saving.lock");
  await writeFile(lock, "");
  const saving = save({ path: "notes.md", text: "", base: null });
  const roundTrip = async () => (await get("/")).text();
  await roundTrip();
  const hangUp = new AbortController();
  const building = send("POST", "/api/builds", { sim: true }, hangUp.signal);
  await roundTrip();
  hangUp.abort();
  await building.catch(roundTrip);
  await rm(lock, { force: true });
  await Promise.all([saving, get("/api/generated/sim")]);
  expect(printed).not.toHaveBeenCalled();
});

test("refuses a malformed request, and a ninth build while eight are open", async () => {
  const { send, makeNovel } = await open();
  expect((await send("POST", "/api/builds", { sim: "yes" })).status).toBe(400);
  await makeNovel();
  const requests = Array.from({ length: 9 }, () => send("POST", "/api/builds", { sim: true }));
  const statuses = (await Promise.all(requests)).map(({ status }) => status);
  expect(statuses.sort()).toEqual([...Array(8).fill(200), 429]);
});

test("a build that waits says how many are ahead, and each builds the deployment it names", async () => {
  const root = await copyGreenhouse();
  const builds = new Builds(await ProjectFolder.open(root), "deployment.yaml", undefined);
  const { signal } = new AbortController();
  const heard = ["a", "b", "c"].map(async (name) => {
    const said: unknown[] = [];
    const onEvent = (event: BuildEvent) =>
      said.push(event.type === "progress" ? event.message : event.diagnostics[0]?.file);
    await builds.run({ sim: true, deployment: `deployment-${name}.yaml`, signal, onEvent });
    return [...new Set(said)];
  });
  expect(await Promise.all(heard)).toEqual([
    ["deployment-a.yaml"],
    ["Waiting behind 1 other build", "deployment-b.yaml"],
    ["Waiting behind 2 other builds", "Waiting behind 1 other build", "deployment-c.yaml"],
  ]);
});
