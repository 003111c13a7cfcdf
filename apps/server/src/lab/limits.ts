import { liveLimits } from "./mesh/limits.ts";

/** docs/limits.md has these as a table. */
export const labLimits = {
  classesPerTeacher: 100,
  ownLessonsPerTeacher: 100,
  studentsPerClass: 500,
  /** Besides one for each lesson. */
  projectsPerPerson: 20,
  bytesPerPerson: 64 << 20,
  zipBytes: 16 << 20,
  sharesPerProject: 10,
  history: { versions: 100, bytes: 4 << 20 },
  /** Computers that one person is signed in on. The one unused for longest gives way. */
  sessionsPerPerson: 10,
  /** Of a session that is not used. */
  sessionDays: 30,
  teacherLinkHours: 24,
  /** For each person, and for each address that is not signed in. */
  requests: { perSecond: 100, burst: 500 },
  /** Sockets, and requests that have not been answered in full. */
  connections: 100,
  /** Of those. */
  builds: 8,
  /** Two, as one that has just been cancelled may not have closed yet. */
  gradings: 2,
  /** Of a whole project, each of which is in memory until it has been read. */
  downloads: 8,
  /** Zips made or read, and projects copied. */
  copies: { perSecond: 0.5, burst: 20 },
  /** For each address. A whole class may be behind one, so it allows for their typing. */
  wrongCodes: { perSecond: 1, burst: 100 },
  live: liveLimits,
};
export type LabLimits = typeof labLimits;
