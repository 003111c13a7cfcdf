import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ClassView } from "@ambience/studio-api";
import { afterAll, beforeAll, expect, test } from "vitest";
import { lessonsDirectory } from "../../src/grading/index.ts";
import { Catalogue } from "../../src/lab/catalogue.ts";
import { newTeacherLink } from "../../src/lab/index.ts";
import { zipOf } from "../support/zip-of.ts";
import { claim, openLab, type TestLab } from "./support.ts";

const lesson = "01-first-service";
const source = "services/station/station.cpp";
const folder = join(lessonsDirectory, lesson);
const read = (path: string) => readFile(join(folder, path), "utf8");

async function lessonFiles(): Promise<Record<string, string>> {
  const paths = (await readdir(folder, { recursive: true })).filter((path) => path.includes("."));
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await read(path)])));
}

let lab: TestLab;
beforeAll(async () => {
  lab = await openLab();
});
afterAll(() => lab.close());

async function classOfOne(name: string, lessons = [lesson]) {
  const group = await lab.teacher.ask("POST", "classes", { name });
  await lab.teacher.ask("PATCH", `classes/${group.id}`, { lessons });
  return { group, student: await lab.student(name, group.code) };
}

const grade = async (client, project: string) =>
  (await client.events(`projects/${project}/grade`)).at(-1);

test("a teacher follows a student through a lesson, and the best grade counts", async () => {
  const { group, student } = await classOfOne("=1+1");
  const view = await lab.teacher.connect<ClassView>(`classes/${group.id}/changes`);
  const until = (isSo) => view.next(({ students: [row] }) => isSo(row, row.progress[lesson]));
  const { id } = await student.ask("POST", `lessons/${lesson}/start`);
  const tab = await student.connect(`/projects/${id}/api/changes`);
  await student.ask("PUT", `projects/${id}/progress`, { step: 1, hintsSeen: 2 });
  await until((row, progress) => row.isOnline && progress?.hintsSeen === 2);

  // The student's own tests have no say.
  await student.write(id, "tests/2-outside.yaml", "steps: [{ wait: 1ms }]");
  const failed = await grade(student, id);
  expect(failed.progress.best).toMatchObject({ passed: 0, total: 4 });
  const title = /^title: (.+)/m.exec(await read("hidden/other-temperatures.yaml"))?.[1] ?? "";
  const secrets = new RegExp(`other-temperatures|${title}`);
  const told = [failed, await student.ask("GET", `projects/${id}`), await student.snapshot(id)];
  expect(JSON.stringify(told)).not.toMatch(secrets);
  expect(JSON.stringify(await lab.teacher.ask("GET", `projects/${id}`))).toMatch(secrets);

  await student.write(id, source, await read(`solution/${source}`));
  await grade(student, id);
  await until((_row, progress) => progress.best?.passed === 4);
  await student.write(id, source, await read(`starter/${source}`));
  expect((await grade(lab.teacher, id)).progress).toMatchObject({
    best: { passed: 4 },
    latest: { passed: 0 },
    attempts: 2,
  });

  await student.ask("DELETE", `projects/${id}`);
  await tab.closed;
  await until((row, progress) => !row.isOnline && !progress.project && progress.step === 0);
  const csv = await lab.teacher.send("GET", `classes/${group.id}/grades.csv`);
  expect(Buffer.from(await csv.arrayBuffer()).toString()).toBe(
    `\ufeff"Name","Id","Your first service (%)","Lessons passed"\r\n"'=1+1","${student.id}",100,1\r\n`,
  );
});

test("a teacher's own lesson is theirs alone, and a new version of it is graded anew", async () => {
  const files = await lessonFiles();
  const upload = async (changes = {}) =>
    lab.teacher.ask("PUT", "lessons/own", await zipOf({ ...files, ...changes }));
  expect(await upload()).toMatchObject({ id: "own", isOwn: true });
  await expect(upload({ "lesson.yaml": "format: 1\ntitel: x\n" })).rejects.toThrow(
    /^422 .*lesson\.yaml:2:1/s,
  );
  const other = await claim(lab.url, await newTeacherLink(lab.directory, undefined));
  expect(await other.ask("GET", "lessons")).toHaveLength(8);
  await expect(other.ask("POST", "lessons/own/start")).rejects.toThrow("404");
  await expect(other.ask("DELETE", "lessons/own")).rejects.toThrow("404");
  await expect(lab.teacher.ask("DELETE", "lessons/..%2F..%2Fprojects")).rejects.toThrow("400");

  const { student } = await classOfOne("Own", ["own"]);
  await expect(student.ask("POST", `lessons/${lesson}/start`)).rejects.toThrow("404");
  const { id } = await student.ask("POST", "lessons/own/start");
  await student.write(id, source, await read(`solution/${source}`));
  expect((await grade(student, id)).progress.best).toMatchObject({ passed: 4, total: 4 });
  const harder =
    "title: Harder\nsteps: [{ call: station.to_fahrenheit, with: { celsius: 0 }, expect: 1 }]";
  await upload({ "hidden/other-temperatures.yaml": harder });
  expect((await grade(lab.teacher, id)).progress.best).toMatchObject({ passed: 3, total: 4 });

  await lab.teacher.ask("DELETE", "lessons/own");
  expect(await student.ask("GET", "desk")).toMatchObject({ lessons: [], projects: [{ id }] });
});

test("lessons in the lab's folder are offered to all, and a broken one is reported", async () => {
  const directory = join(lab.scratch, "another");
  await cp(folder, join(directory, "lessons/extra"), { recursive: true });
  await cp(folder, join(directory, "lessons/broken"), { recursive: true });
  await writeFile(join(directory, "lessons/broken/lesson.yaml"), "format: 9");
  const warnings: string[] = [];
  const catalogue = new Catalogue({ directory, warn: (text) => warnings.push(text) });
  expect([...(await catalogue.offeredTo("anyone")).keys()].slice(8)).toEqual(["extra"]);
  expect(warnings).toEqual([expect.stringMatching(/broken is left out:\nlesson\.yaml:1/)]);
});

test("removing a student removes their work, and only then can the class go", async () => {
  const { group, student } = await classOfOne("Leaving");
  const project = await student.newProject();
  await expect(lab.teacher.ask("DELETE", `classes/${group.id}`)).rejects.toThrow("422");
  await lab.teacher.ask("DELETE", `students/${student.id}`);
  expect(await student.ask("GET", "me")).toEqual({ role: "visitor" });
  expect(await readdir(join(lab.directory, "projects"))).not.toContain(project);
  await lab.teacher.ask("DELETE", `classes/${group.id}`);
  await expect(lab.student("Late", group.code)).rejects.toThrow("403");
});
