// The routes of `ambience lab`. All are under `/api/lab` at the server's root, and a cookie says who
// asks. What is someone else's gets the same 404 as what does not exist. Times are as `Date.now()`.

import { z } from "zod";
import type { BuildEvent } from "./builds.ts";
import type { NewProject, ProjectCard } from "./home.ts";
import type { Grade, LessonCard, LessonView } from "./lessons.ts";
import { listOf } from "./shapes.ts";

/** Of a person or a class. */
const displayName = z
  .string()
  .max(1000, "A name may have at most 60 characters.")
  .transform((name) => name.normalize().replace(/\s+/g, " ").trim())
  .pipe(
    z
      .string()
      .max(60, "A name may have at most 60 characters.")
      .regex(/[\p{L}\p{N}]/u, "A name needs a letter or a digit.")
      // The joiners stay, as some scripts need them.
      .regex(
        /^[^\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]*$/u,
        "A name may not have control characters.",
      ),
  );

const code = z.string().max(100);

// Entering

/** `GET me`. Only a lab answers it. */
export type Me =
  | { role: "visitor" }
  | {
      role: "teacher";
      name: string;
      /** Where students reach the lab, if it knows. */
      address?: string;
    }
  | { role: "student"; name: string; className: string };

/** `POST join` makes a student, and answers a `ReturnCode`. Case, spaces and dashes of a code do not matter. */
export const joinClassRequest = z.strictObject({ classCode: code, name: displayName });

/** `POST claim` uses up the link `/#teacher=SECRET`, and answers a `ReturnCode`. */
export const claimRequest = z.strictObject({ secret: code, name: displayName });

/** `POST return` signs in on another computer. `POST leave` signs this one out. */
export const returnRequest = z.strictObject({ returnCode: code });

/** It is shown once, as the server keeps only its hash. `POST return-code` replaces one's own. */
export interface ReturnCode {
  returnCode: string;
}

// One's own projects

export interface Score {
  passed: number;
  total: number;
  gradedAt: number;
}

/** How far a student is with a lesson. */
export interface Progress {
  /** Absent between its removal and the next start. */
  project?: string;
  /** From 0. */
  step: number;
  /** Of that step. */
  hintsSeen: number;
  savedAt: number;
  /** The best so far, which is the one that counts. */
  best?: Score;
  latest?: Score;
  attempts: number;
}

export interface LabProjectCard extends ProjectCard {
  /** Its page is at `/projects/ID/`, and the routes of a project are under that. */
  id: string;
  savedAt: number;
}

/** `GET desk`. A teacher's has every lesson, to try it as a student would. */
export interface Desk {
  lessons: (LessonCard & { progress?: Progress })[];
  /** Those that are no lesson's. */
  projects: LabProjectCard[];
  examples: ProjectCard[];
  usedBytes: number;
  allowedBytes: number;
}

/**
 * `POST projects` takes a `newProjectRequest`, and `POST zips/NAME` a zip. `POST lessons/ID/start`
 * makes the lesson's project unless it is there. `POST projects/ID/forks` copies any project that one
 * may read. `DELETE projects/ID` removes one's own: a lesson then starts afresh, and its grade stays.
 */
export interface NewLabProject extends NewProject {
  id: string;
}

export interface Share {
  /** It takes a project's place in every route that only reads. `DELETE shares/ID` revokes it. */
  id: string;
  address: string;
  createdAt: number;
}

/** `GET projects/ID`, for the project's page. */
export interface ProjectInLab {
  name: string;
  /** The teacher of its owner reads it, and so does anyone with a share's link. */
  access: "owner" | "teacher" | "link";
  /** Told only to the teacher. */
  student?: { name: string; classId: string };
  lesson?: LessonView;
  progress?: Progress;
  /** The latest. */
  grade?: Grade;
  /** Told only to the owner. `POST projects/ID/shares` answers a new one. */
  shares?: Share[];
}

/** `PUT projects/ID/progress` */
export const progressRequest = z.strictObject({
  step: z.int().min(0).max(1000),
  hintsSeen: z.int().min(0).max(1000),
});

/** `POST projects/ID/grade` grades the saved files, and streams these a line. Hanging up cancels. */
export type GradeEvent =
  | Extract<BuildEvent, { type: "progress" | "failed" }>
  | { type: "graded"; grade: Grade; progress: Progress };

// Teaching

/** `GET classes` lists the teacher's. `POST classes` with a `name` makes one. */
export interface ClassCard {
  id: string;
  name: string;
  code: string;
  /** Whether the code admits anyone new. */
  isOpen: boolean;
  /** Ids, in the order that the students see. */
  lessons: string[];
  students: number;
}

export const newClassRequest = z.strictObject({ name: displayName });

/** `PATCH classes/ID` answers the `ClassCard`. `DELETE classes/ID` removes one that has no students. */
export const classChange = z
  .strictObject({
    name: displayName,
    isOpen: z.boolean(),
    lessons: listOf(z.string().max(100), 200),
    newCode: z.literal(true),
  })
  .partial();

export interface StudentRow {
  id: string;
  name: string;
  joinedAt: number;
  /** Whether a project of theirs is open in some tab. */
  isOnline: boolean;
  /** By the lesson's id. */
  progress: Record<string, Progress>;
  /** Those that are no lesson's. */
  projects: { id: string; name: string }[];
}

/**
 * `GET classes/ID` answers it, and the WebSocket `classes/ID/changes` sends it at once and after each
 * change. `GET classes/ID/grades.csv` has the grades.
 */
export interface ClassView {
  /** On the server's clock, as its other times are. */
  now: number;
  card: ClassCard;
  lessons: LessonCard[];
  students: StudentRow[];
}

/**
 * `PATCH students/ID` renames. `POST students/ID/reset` signs the student out everywhere, and
 * answers a new `ReturnCode`. `DELETE students/ID` removes the student with all their work.
 */
export const studentChange = z.strictObject({ name: displayName });

/**
 * `GET lessons` lists those that the teacher can set. `PUT lessons/ID` adds or replaces the teacher's own from a
 * zip of its folder, and `DELETE lessons/ID` removes it.
 */
export interface OfferedLesson extends LessonCard {
  isOwn: boolean;
}

/** Whether a lab or a hub at this address can be reached only from its own machine. */
export const isLoopback = ({ hostname }: URL) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
