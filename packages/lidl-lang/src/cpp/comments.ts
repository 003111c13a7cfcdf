/** The lines of a C++ comment for a doc comment, if there is one, so that an editor shows it. */
export function cppComment({ doc }: { doc?: string }): string[] {
  // A backslash at the end, or its trigraph, would make the next line part of the comment.
  const safe = (line: string) => line.replace(/\p{Cc}/gu, " ").replace(/(\\|\?\?\/)\s*$/, "$1.");
  return doc?.split("\n").map((line) => `/// ${safe(line)}`.trimEnd()) ?? [];
}
