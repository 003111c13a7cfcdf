/** What an import refuses. docs/limits.md states the same numbers. */
export const limits = {
  fileBytes: 4 << 20,
  /** Of all files that are read. */
  totalBytes: 32 << 20,
  files: 4000,
  /** Of each file that is written, as a project's folder may have no larger one. */
  writtenBytes: 1 << 20,
  /** Levels of syntax, of values within values, and of platforms' inheritance. */
  nesting: 100,
  /** Tokens parsed, expressions evaluated, and items and characters made or read. */
  steps: 2_000_000,
  integerBits: 256,
  /** Entries of folders looked at in the search for a lidl import. */
  searchedEntries: 50_000,
  /** Errors that are shown, and as many warnings. */
  problems: 100,
} as const;
