export type { Lesson, LessonCheck, LoadedLesson } from "./lesson.ts";
export { lessonLimits } from "./limits.ts";
export { isLessonPath, lessonFile, loadLesson, pathInLesson } from "./load-lesson.ts";
export { problemIn } from "./problems.ts";
export { prepareWork } from "./work.ts";
