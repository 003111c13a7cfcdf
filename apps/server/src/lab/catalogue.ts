import { readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { Turns } from "@ambience/basics";
import { isLessonPath, type Lesson } from "@ambience/lessons";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { isPlainPath, type LessonCard } from "@ambience/studio-api";
import { LRUCache } from "lru-cache";
import { lessonsDirectory, readLesson } from "../grading/index.ts";
import { createFolder } from "../project/create.ts";
import { unzipFolder, type ZipKind } from "../project/zip.ts";
import { Refusal } from "../refusal.ts";
import { folderNames } from "./disk/data-folder.ts";
import type { LabSettings } from "./lab.ts";
import { newId } from "./secrets.ts";

/** By id. */
export type Lessons = ReadonlyMap<string, Lesson>;

/** How soon an edit to a lesson's folder shows. */
const freshMillis = 5000;
const idPattern = /^[A-Za-z0-9][\w-]{0,59}$/;
const idRule = "A lesson's folder is named with at most 60 letters, digits and dashes.";
const lessonZip: ZipKind = {
  noun: "lesson",
  marker: "lesson.yaml",
  includes: (path) => isPlainPath(path) && isLessonPath(path),
};

export function lessonCard({ view: { id, title, summary } }: Lesson): LessonCard {
  return { id, title, summary };
}

/** The lessons that come with Ambience, those in the lab's folder, and each teacher's own. */
export class Catalogue {
  readonly #settings: LabSettings;
  readonly #turns = new Turns();
  readonly #warned = new Set<string>();
  readonly #folders = new LRUCache<string, Promise<Lessons>>({ max: 100, ttl: freshMillis });
  #builtIn: Promise<Lessons> | undefined;

  constructor(settings: LabSettings) {
    this.#settings = settings;
  }

  /** Of two with one id, the more particular counts. */
  async offeredTo(teacherId: string): Promise<Lessons> {
    this.#builtIn ??= this.#read(lessonsDirectory);
    const shared = this.#lessonsIn(join(this.#settings.directory, folderNames.lessons));
    const all = await Promise.all([this.#builtIn, shared, this.ownedBy(teacherId)]);
    return new Map(all.flatMap((lessons) => [...lessons]));
  }

  ownedBy(teacherId: string): Promise<Lessons> {
    return this.#lessonsIn(this.#uploadsOf(teacherId));
  }

  /** One with errors replaces nothing. */
  upload(teacherId: string, id: string, zip: Uint8Array): Promise<Lesson> {
    return this.#changing(teacherId, id, async (folder, aside) => {
      const own = await this.ownedBy(teacherId);
      const most = this.#settings.limits.ownLessonsPerTeacher;
      if (!own.has(id) && own.size >= most) {
        throw new Refusal(413, `You may have ${most} lessons of your own. Delete one first.`);
      }
      await createFolder(join(aside, id), (await unzipFolder(zip, lessonZip)).files);
      const { lesson, diagnostics } = await readLesson(join(aside, id));
      if (!lesson) throw new Refusal(422, diagnostics.map(formatDiagnostic).join("\n"));
      await rename(folder, join(aside, ".old")).catch(() => {});
      await rename(join(aside, id), folder);
      return lesson;
    });
  }

  remove(teacherId: string, id: string): Promise<void> {
    return this.#changing(teacherId, id, (folder, aside) =>
      rename(folder, aside).catch(() => {
        throw new Refusal(404, "You have no such lesson of your own.");
      }),
    );
  }

  #changing<T>(
    teacherId: string,
    id: string,
    change: (folder: string, aside: string) => Promise<T>,
  ): Promise<T> {
    if (!idPattern.test(id)) throw new Refusal(400, idRule);
    const uploads = this.#uploadsOf(teacherId);
    const aside = join(uploads, `.new-${newId()}`);
    return this.#turns.take(() =>
      change(join(uploads, id), aside).finally(async () => {
        this.#folders.delete(uploads);
        await rm(aside, { recursive: true, force: true });
      }),
    );
  }

  #uploadsOf(teacherId: string): string {
    return join(this.#settings.directory, folderNames.uploads, teacherId);
  }

  #lessonsIn(directory: string): Promise<Lessons> {
    const lessons = this.#folders.get(directory) ?? this.#read(directory);
    if (!this.#folders.has(directory)) this.#folders.set(directory, lessons);
    return lessons;
  }

  async #read(directory: string): Promise<Lessons> {
    const entries = await readdir(directory, { withFileTypes: true }).catch(() => []);
    const ids = entries.filter((each) => !each.isFile()).map(({ name }) => name);
    const lessons = new Map<string, Lesson>();
    for (const id of ids.filter((name) => !name.startsWith(".")).sort()) {
      const folder = join(directory, id);
      const { lesson, diagnostics } = await readLesson(folder);
      if (!idPattern.test(id)) this.#leaveOut(folder, idRule);
      else if (lesson) lessons.set(id, lesson);
      else this.#leaveOut(folder, diagnostics.map(formatDiagnostic).join("\n"));
    }
    return lessons;
  }

  #leaveOut(folder: string, reason: string): void {
    const warning = `The lesson in ${folder} is left out:\n${reason}`;
    if (!this.#warned.has(warning)) this.#settings.warn(warning);
    this.#warned.add(warning);
  }
}
