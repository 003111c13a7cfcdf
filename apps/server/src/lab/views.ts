// What a desk and a class's page show.

import type { Lesson } from "@ambience/lessons";
import type { ClassView, Desk } from "@ambience/studio-api";
import { cardOf, exampleCards } from "../home/cards.ts";
import { lessonCard } from "./catalogue.ts";
import type { Lab } from "./lab.ts";
import { type Class, classCard } from "./store/classes.ts";
import type { Person } from "./store/people.ts";

async function lessonsOfClass(lab: Lab, { teacherId, lessons }: Class): Promise<Lesson[]> {
  const offered = await lab.catalogue.offeredTo(teacherId);
  return lessons.flatMap((id) => offered.get(id) ?? []);
}

/** Those that a student has been set. A teacher may try any. */
async function lessonsOf(lab: Lab, person: Person): Promise<Lesson[]> {
  const group = lab.classes.find(person.classId);
  if (group) return lessonsOfClass(lab, group);
  return [...(await lab.catalogue.offeredTo(person.id)).values()];
}

export async function lessonOf(lab: Lab, person: Person, id: string | null) {
  return (await lessonsOf(lab, person)).find(({ view }) => view.id === id);
}

/** Work on a lesson that is no longer set is listed with these, so that it can still be reached. */
function otherProjectsOf(lab: Lab, person: Person, lessons: Lesson[]) {
  const projects = lab.projects.of(person.id);
  return projects.filter(({ lesson }) => !lessons.some(({ view }) => view.id === lesson));
}

export async function deskOf(lab: Lab, person: Person): Promise<Desk> {
  const lessons = await lessonsOf(lab, person);
  const progress = lab.gradebook.progressOf(person.id);
  const projects = otherProjectsOf(lab, person, lessons).map(async ({ id, name, savedAt }) => {
    return { ...(await cardOf(lab.workspace.folderOf({ id }), person.id)), id, name, savedAt };
  });
  return {
    lessons: lessons.map(lessonCard).map((card) => ({ ...card, progress: progress.get(card.id) })),
    projects: await Promise.all(projects),
    examples: await exampleCards(),
    usedBytes: await lab.workspace.usedBy(person.id),
    allowedBytes: lab.settings.limits.bytesPerPerson,
  };
}

export async function classView(lab: Lab, group: Class): Promise<ClassView> {
  const lessons = await lessonsOfClass(lab, group);
  const students = lab.people.inClass(group.id).map((student) => ({
    id: student.id,
    name: student.name,
    joinedAt: student.joinedAt,
    isOnline: lab.connections.isOnline(student.id),
    progress: Object.fromEntries(lab.gradebook.progressOf(student.id)),
    projects: otherProjectsOf(lab, student, lessons).map(({ id, name }) => ({ id, name })),
  }));
  return { now: Date.now(), card: classCard(group), lessons: lessons.map(lessonCard), students };
}
