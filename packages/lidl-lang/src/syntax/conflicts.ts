import type { Problems } from "../problems.ts";
import { normalizeText } from "./tokens.ts";

/**
 * Reports what git leaves of a merge conflict, even inside a comment. Gives the text with only the
 * first side of each, so that the markers raise no further errors. Every line keeps its number.
 */
export function withoutConflicts(file: string, text: string, problems: Problems): string {
  let side: "first" | "other" | undefined;
  const lines = normalizeText(text).split("\n");
  const kept = lines.map((content, index) => {
    const opens = /^<{7}(\s|$)/.test(content);
    // Alone, seven `>` could close as many lists, and a row of `=` could underline a comment.
    const closes = (side ? /^>{7}(\s|$)/ : /^>{7} \w/).test(content);
    const divides = side !== undefined && /^(={7}|\|{7})(\s|$)/.test(content);
    if (opens || (closes && side === undefined)) {
      const line = index + 1;
      const at = { file, start: { line, column: 1 }, end: { line, column: content.length + 1 } };
      const hint = "keep one side, and delete the lines of `<<<<<<<`, `=======` and `>>>>>>>`";
      problems.add(at, "merge-conflict", "this is a git conflict marker", hint);
    }
    if (!opens && !closes && !divides) return side === "other" ? "" : content;
    side = closes ? undefined : opens ? "first" : "other";
    return "";
  });
  return kept.join("\n");
}
