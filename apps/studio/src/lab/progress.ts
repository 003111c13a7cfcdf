// What a student's progress comes to.

import { counted } from "@ambience/basics";
import type { Progress, Score, StudentRow } from "@ambience/studio-api";

export const stuckAfter = { attempts: 3, quietMinutes: 10 };

const isFull = (score: Score | undefined) => score !== undefined && score.passed === score.total;

export const isDone = (progress: Progress | undefined) => isFull(progress?.best);

const activeAt = ({ savedAt, latest }: Progress) => Math.max(savedAt, latest?.gradedAt ?? 0);

export interface Standing {
  /** Of those given, the one that the student last worked on. */
  lesson?: string;
  /** Why the student seems to need help with it. */
  stuck?: string;
}

export function standingOf(student: StudentRow, lessons: string[], now: number): Standing {
  const [last] = Object.entries(student.progress)
    .filter(([id]) => lessons.includes(id))
    .sort(([, a], [, b]) => activeAt(b) - activeAt(a));
  if (!last) return {};
  const [lesson, progress] = last;
  if (isDone(progress)) return { lesson };
  if (progress.attempts >= stuckAfter.attempts) {
    return { lesson, stuck: counted(progress.attempts, "failed attempt") };
  }
  const minutes = Math.floor((now - activeAt(progress)) / 60_000);
  // After an hour they have more likely left a tab open, or have only just come back.
  const isQuiet = student.isOnline && minutes >= stuckAfter.quietMinutes && minutes < 60;
  return isQuiet ? { lesson, stuck: `no edit for ${minutes} min` } : { lesson };
}

/** Those who share a name, as when one who has lost the return code joins again. */
export function namesakesAmong<T extends { name: string }>(students: T[]): Set<T> {
  const keyOf = ({ name }: T) => name.toLowerCase();
  const counts = new Map<string, number>();
  for (const key of students.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return new Set(students.filter((student) => counts.get(keyOf(student)) !== 1));
}
