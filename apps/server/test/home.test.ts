import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import type { FileChange, HomeListing } from "@ambience/studio-api";
import { expect, onTestFinished, test, vi } from "vitest";
import { copyGreenhouse } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { introductionOf } from "../src/home/cards.ts";
import { OpenProjects } from "../src/home/open-projects.ts";
import { serve } from "./support/studio.ts";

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
