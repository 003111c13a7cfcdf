import { readdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { Connections } from "../../src/lab/gate/connections.ts";
import { Rates } from "../../src/lab/gate/rates.ts";
import { labLimits } from "../../src/lab/index.ts";
import { withinPlanningTime } from "../../src/project/planning-time.ts";
import { zipOf } from "../support/zip-of.ts";
import { Client, openLab, type TestLab } from "./support.ts";

const kibibytes = (count: number) => "x".repeat(count << 10);

let lab: TestLab;
beforeAll(async () => {
  lab = await openLab({
    limits: { projectsPerPerson: 3, bytesPerPerson: 1 << 20, sharesPerProject: 2, connections: 12 },
  });
});
afterAll(() => lab.close());

describe("a share's link", () => {
  test("shows the work as it changes, is forked without its keys, and ends when revoked", async () => {
    const [author, reader] = [await lab.student("Author"), await lab.student("Reader")];
    const project = await author.newProject("garden", "greenhouse");
    await author.ask("POST", `/projects/${project}/api/tokens`, { instance: "probe", limits: {} });
    const share = await author.ask("POST", `projects/${project}/shares`);
    const visitor = new Client(lab.url);
    const changes = await visitor.connect(`/projects/${share.id}/api/changes`);
    await author.write(project, "README.md", "news");
    expect(await changes.next()).toMatchObject({ path: "README.md", current: { text: "news" } });

    const seen = await visitor.snapshot(share.id);
    expect(seen).toMatchObject({ name: "garden", isReadOnly: true });
    const about = await visitor.ask("GET", `projects/${share.id}`);
    expect(about).toEqual({ name: "garden", access: "link" });
    expect(JSON.stringify(seen)).not.toMatch(new RegExp(`Author|${project}|${author.id}`));
    await expect(visitor.build(share.id, { sim: false })).rejects.toThrow("403 A real image");
    await expect(visitor.ask("POST", `projects/${share.id}/forks`)).rejects.toThrow("401");

    const fork = await reader.ask("POST", `projects/${share.id}/forks`);
    expect(await readdir(join(lab.directory, "projects", project))).toContain(".ambience");
    expect(await readdir(join(lab.directory, "projects", fork.id))).not.toContain(".ambience");

    await author.ask("DELETE", `shares/${share.id}`);
    await changes.closed;
    await expect(visitor.snapshot(share.id)).rejects.toThrow("404 This link is wrong");
    expect(await reader.snapshot(fork.id)).toMatchObject({
      name: "garden (fork)",
      files: seen.files,
    });
  });

  test("ends with its project, whose folder goes too", async () => {
    const author = await lab.student("Author");
    const project = await author.newProject();
    const share = await author.ask("POST", `projects/${project}/shares`);
    await author.write(project, "README.md", "soon gone");
    await author.ask("DELETE", `projects/${project}`);
    await expect(author.snapshot(share.id)).rejects.toThrow("404");
    expect(await readdir(join(lab.directory, "projects"))).not.toContain(project);
  });
});

test("an image is served only to whoever built it, and tokens are of one project", async () => {
  const [first, second] = [await lab.student("First"), await lab.student("Second")];
  const [own, other] = [
    await first.newProject("a", "greenhouse"),
    await second.newProject("a", "greenhouse"),
  ];
  const built = await first.build(own, { sim: false, nodes: ["hub"] });
  expect(built).toMatchObject({ type: "built", images: [{ rebuilt: true }] });
  const statusFor = async (client: Client, project: string) =>
    (await client.send("GET", `/projects/${project}/api/images/${built.images[0].sha256}`)).status;
  const share = await first.ask("POST", `projects/${own}/shares`);
  expect([
    await statusFor(first, own),
    await statusFor(second, other),
    await statusFor(second, share.id),
    await statusFor(lab.teacher, own),
  ]).toEqual([200, 404, 404, 404]);

  const again = await first.build(own, { sim: false, nodes: ["hub"] });
  expect(again.images[0].rebuilt).toBe(false);
  const generated = await first.ask("GET", `/projects/${own}/api/generated/real`);
  expect(generated.map(({ path }) => path)).toContain("node.hub.cpp");

  const token = await first.ask("POST", `/projects/${own}/api/tokens`, {
    instance: "probe",
    limits: {},
  });
  const check = await second.ask("POST", `/projects/${other}/api/tokens/check`, token);
  expect(check.isGenuine).toBe(false);
});

test("a student is told nothing of a classmate", async () => {
  const [known, curious] = [await lab.student("Unmistakable"), await lab.student("Curious")];
  await known.ask("POST", "lessons/01-first-service/start");
  const { id } = await curious.ask("POST", "lessons/01-first-service/start");
  const routes = ["me", "desk", "mesh", `projects/${id}`, `/projects/${id}/api/project`];
  const told = JSON.stringify(await Promise.all(routes.map((route) => curious.ask("GET", route))));
  expect(told).toContain("Curious");
  for (const secret of ["Unmistakable", known.id, lab.group.code, lab.directory]) {
    expect(told).not.toContain(secret);
  }
});

describe("what one student may use", () => {
  test("is so many projects and links, even when asked for at once", async () => {
    const student = await lab.student("Busy");
    const made = await Promise.allSettled(Array.from({ length: 6 }, () => student.newProject()));
    expect(made.filter(({ status }) => status === "fulfilled")).toHaveLength(3);
    await expect(student.newProject()).rejects.toThrow("413 You may have 3 projects");
    const start = () => student.ask("POST", "lessons/01-first-service/start");
    const [{ id }, twin] = await Promise.all([start(), start()]);
    expect(twin.id).toBe(id);
    const share = () => student.ask("POST", `projects/${id}/shares`);
    await Promise.all([share(), share()]);
    await expect(share()).rejects.toThrow("413 A project may have 2 links");
  });

  test("is so much disk, and a full one can still be edited and emptied", async () => {
    const student = await lab.student("Hoarder");
    const [first, second] = [await student.newProject(), await student.newProject()];
    await student.write(first, "docs/a.md", kibibytes(900));
    const full = "413 Your projects may total 1 MiB";
    await expect(student.write(second, "docs/b.md", kibibytes(200))).rejects.toThrow(full);
    const asset = Buffer.from(kibibytes(200));
    await expect(
      student.ask("PUT", `/projects/${second}/api/assets/data/b.bin`, asset),
    ).rejects.toThrow(full);
    await expect(student.ask("POST", `projects/${first}/forks`)).rejects.toThrow(full);
    await student.write(first, "docs/a.md", kibibytes(899));
    await (await lab.student("Other")).newProject("mine", "greenhouse");

    await student.write(first, "docs/a.md", null);
    await student.write(second, "docs/b.md", kibibytes(200));
    expect((await student.ask("GET", "desk")).usedBytes).toBe((200 + 6 * 4) << 10);
  });

  test("counts the folders that a move or a zip makes", async () => {
    const student = await lab.student("Burrower");
    const project = await student.newProject();
    const full = "413 Your projects may total 1 MiB";
    const deep = Array.from({ length: 50 }, (_, index) => [`docs/${index}/a/b/c/d/page.md`, ""]);
    const move = (from: string, to: string) =>
      student.ask("POST", `/projects/${project}/api/asset-moves`, { from, to });
    const zip = await zipOf({ "deployment.yaml": "format: 1", ...Object.fromEntries(deep) });
    await expect(student.ask("POST", "zips/deep", zip)).rejects.toThrow(full);

    const asset = Buffer.from(kibibytes(1024 - 3 * 4));
    await student.ask("PUT", `/projects/${project}/api/assets/data/a.bin`, asset);
    await expect(move("data/a.bin", "data/more/a.bin")).rejects.toThrow(full);
    await move("data/a.bin", "data/b.bin");
    expect((await student.ask("GET", "desk")).usedBytes).toBe(1 << 20);
  });

  test("is so many sockets", async () => {
    const student = await lab.student("Tabs");
    const changes = `/projects/${await student.newProject()}/api/changes`;
    for (let count = 0; count < 12; count++) await student.connect(changes);
    await expect(student.connect(changes)).rejects.toThrow("429");
    expect(await (await lab.student("Other")).ask("GET", "me")).toMatchObject({ name: "Other" });
  });

  test("is so many nodes", async () => {
    const student = await lab.student("Sprawl");
    const { id } = await student.ask("POST", "lessons/01-first-service/start");
    const nodes = Array.from(
      { length: 129 },
      (_, index) => `  n${100 + index}: { platform: linux }\n`,
    );
    await student.write(id, "deployment.yaml", `format: 1\nnodes:\n${nodes.join("")}`);
    const diagnostics = [{ message: expect.stringContaining("128 nodes"), start: { line: 131 } }];
    expect(await student.build(id)).toMatchObject({ type: "failed", diagnostics });
    const graded = (await student.events(`projects/${id}/grade`)).at(-1);
    expect(graded).toMatchObject({ grade: { diagnostics } });
  });

  test("is so large a plan, which a short interface can multiply", async () => {
    const student = await lab.student("Nested");
    const project = await student.newProject();
    const lines = (count: number, line: (index: number) => string) =>
      Array.from({ length: count }, (_, index) => line(index)).join("\n");
    const files = {
      "interfaces/a.lidl": `namespace a; struct s0 { x: i32; }
        ${lines(11, (n) => `struct s${n + 1} { x: s${n}; y: s${n}; }`)}
        service wide { ${lines(100, (n) => `f${n}() -> s11;`)} }`,
      "services/s/service.yaml": "implements: a::wide",
      "services/s/s.cpp": "",
      "deployment.yaml":
        "{ format: 1, nodes: { n: { platform: linux } }, instances: { i: { service: s, in: n } } }",
    };
    for (const [path, text] of Object.entries(files)) await student.write(project, path, text);
    const problem = { file: "services/s/service.yaml", message: expect.stringContaining("4 MiB") };
    expect(await student.build(project)).toMatchObject({ type: "failed", diagnostics: [problem] });
  });

  test("is so many downloads of a whole project at once", async () => {
    const student = await lab.student("Hoarder");
    const project = await student.newProject();
    for (let count = 0; count < labLimits.downloads; count++) {
      lab.lab.connections.add({ asker: student.id, kind: "downloads", stream: new PassThrough() });
    }
    await expect(student.snapshot(project)).rejects.toThrow("429 8 of your downloads");
  });

  test("is so much of the thread, for a desk's pictures and for grading too", async () => {
    const student = await lab.student("Drawn");
    await student.newProject("mine", "greenhouse");
    const outline = async () => (await student.ask("GET", "desk")).projects[0].outline;
    expect(await outline()).toBeDefined();
    // It seems to have taken a minute.
    const now = vi.spyOn(performance, "now");
    withinPlanningTime(student.id, () => now.mockReturnValueOnce(performance.now() + 60_000));
    now.mockRestore();
    expect(await outline()).toBeUndefined();
    const { id } = await student.ask("POST", "lessons/01-first-service/start");
    expect((await student.events(`projects/${id}/grade`)).at(-1).message).toContain("Try again in");
  });

  test("is so many builds at once", () => {
    const connections = new Connections({ ...labLimits, builds: 1 }, () => {});
    const open = (asker: string, stream = new PassThrough()) => {
      connections.add({ asker, kind: "builds", stream });
      return stream;
    };
    const first = open("a");
    expect(() => open("a")).toThrow("1 of your builds are waiting");
    open("b");
    first.emit("close");
    open("a");
  });

  test("is so many requests", () => {
    const rates = new Rates({ ...labLimits, requests: { perSecond: 0.01, burst: 2 } });
    for (const asker of ["a", "a", "b"]) rates.request(asker);
    expect(() => rates.request("a")).toThrow("too many requests. Try again in 100 s");
  });
});

test("a long list of wrong things is refused for its length, and a short one in a few lines", async () => {
  const student = await lab.student("Lister");
  const project = await student.newProject();
  const refusalOf = (count: number) =>
    student.build(project, { sim: true, nodes: Array(count).fill(1) }).catch(String);
  expect(await refusalOf(100_000)).toMatch(/^Error: 400 ✖ Too big.*\n {2}→ at nodes$/);
  expect(await refusalOf(100)).toMatch(/at nodes\[4\]$/);
});

describe("a zip", () => {
  const manifest = { "deployment.yaml": "format: 1\n" };

  test("comes back as a project", async () => {
    const student = await lab.student("Zipper");
    const project = await student.newProject("first", "greenhouse");
    const zip = await (await student.send("GET", `/projects/${project}/api/export`)).arrayBuffer();
    const { id } = await student.ask("POST", "zips/second", new Uint8Array(zip));
    expect((await student.snapshot(id)).files).toEqual((await student.snapshot(project)).files);
  });

  test.each([
    ['422 The zip\'s "../a.md" would lie outside', { "../a.md": "" }, undefined],
    ["413 docs/a.md is over the limit", { "docs/a.md": kibibytes(2048) }, undefined],
    ["422 The zip's deployment.yaml is a symbolic link", {}, { unixMode: 0o120777 }],
  ])("is refused with %s", async (words, files, options) => {
    const student = await lab.student("Zipper");
    const zip = await zipOf({ ...manifest, ...files }, options);
    await expect(student.ask("POST", "zips/bad", zip)).rejects.toThrow(words);
    expect((await student.ask("GET", "desk")).projects).toEqual([]);
  });
});

test("a link that someone puts in a project's folder is neither read nor built", async () => {
  const student = await lab.student("Linked");
  const project = await student.newProject("mine", "greenhouse");
  const folder = join(lab.directory, "projects", project);
  await symlink(join(lab.directory, "lab.sqlite"), join(folder, "services/probe/stolen.hpp"));
  const problem = { file: "services/probe/stolen.hpp", message: expect.stringMatching(/symbolic/) };
  expect((await student.snapshot(project)).unreadable).toMatchObject([problem]);
  expect(await student.build(project)).toMatchObject({ type: "failed", diagnostics: [problem] });
});
