import { format, text } from "./scalars.ts";
import { site } from "./scenario.ts";
import { fields, listOf, type Shape } from "./shape.ts";

const step = fields(
  {
    title: ["One line of plain text.", text],
    text: ["What the student is to do, in Markdown.", text],
    hints: ["Hints in Markdown, from the gentlest to the plainest.", listOf(text)],
    file: ["The path of the file that the step is about.", text],
  },
  ["title", "text"],
);

const fixed = fields({
  files: ["Files and folders of the starter that are graded as the lesson has them.", listOf(text)],
  ...site,
});

export const lesson: Shape = {
  title: "Ambience lesson",
  description: "A lesson's steps, and what a student cannot change: `lesson.yaml`.",
  ...fields(
    {
      format: ["The version of this file's format.", format],
      title: ["The lesson's name, in plain text.", text],
      summary: ["One line on what the student does.", text],
      fixed: ["What the checks take as given.", fixed],
      steps: ["What the student reads, in order.", { type: "array", items: step, minItems: 1 }],
    },
    ["format", "title", "summary", "steps"],
  ),
};
