import type { Progress, StudentRow } from "@ambience/studio-api";
import { expect, test } from "vitest";
import { namesakesAmong, standingOf } from "../src/lab/progress.ts";

const now = Date.UTC(2030, 0, 1);
const ago = (minutes: number) => now - minutes * 60_000;
const score = (passed: number, minutes: number) => ({ passed, total: 3, gradedAt: ago(minutes) });

function standing(work: Record<string, Partial<Progress>>, isOnline = true) {
  const fresh = { project: "p", step: 0, hintsSeen: 0, savedAt: now, attempts: 0 };
  const progress = Object.fromEntries(
    Object.entries(work).map(([id, each]) => [id, { ...fresh, ...each }]),
  );
  const student: StudentRow = { id: "s", name: "S", joinedAt: 0, isOnline, progress, projects: [] };
  return standingOf(student, ["one", "two"], now);
}

test("three checks without passing are being stuck, until the student passes or moves on", () => {
  const failing = { attempts: 3, best: score(2, 1), savedAt: ago(1) };
  expect(standing({ one: { ...failing, attempts: 2 } })).toEqual({ lesson: "one" });
  expect(standing({ one: failing })).toEqual({ lesson: "one", stuck: "3 failed attempts" });
  expect(standing({ one: { ...failing, best: score(3, 1) } })).toEqual({ lesson: "one" });
  expect(standing({ one: failing, two: {} })).toEqual({ lesson: "two" });
  expect(standing({ withdrawn: failing })).toEqual({});
});

test("ten quiet minutes are being stuck, but not while away or after a night", () => {
  const quiet = { savedAt: ago(12) };
  expect(standing({ one: quiet }).stuck).toBe("no edit for 12 min");
  expect(standing({ one: quiet }, false).stuck).toBeUndefined();
  expect(standing({ one: { ...quiet, latest: score(1, 2) } }).stuck).toBeUndefined();
  expect(standing({ one: { savedAt: ago(900) } }).stuck).toBeUndefined();
});

test("students who share a name are found, whatever its case", () => {
  const [first, other, again] = [{ name: "Student A" }, { name: "B" }, { name: "student a" }];
  expect([...namesakesAmong([first, other, again])]).toEqual([first, again]);
});
