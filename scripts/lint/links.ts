// Keeps the manual's references alive: links and paths in Markdown, and pages that the code names.

import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { CheckFailed, root } from "../task.ts";

/** The repository's files, by their paths from its root. */
export interface Tree {
  has(path: string): boolean;
  read(path: string): string;
}

interface Reference {
  /** Where it is written. */
  index: number;
  path: string;
  anchor?: string;
  isLink?: boolean;
}

const relativeLink = /\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]+))?\)/g;
/** In a code span. Placeholders, which are in capitals, and globs do not match. */
const sourcePath =
  /`((?:apps|bench|e2e|kernel|packages|scripts|toolchain-container|wasm-node)(?:\/[a-z0-9][a-z0-9_.-]*)+)\/?`/g;
const manualPage = /\b(docs\/[a-z0-9/-]+\.(?:md|png))(?:#([a-z0-9-]+))?/g;

/** Overwrites what matches with spaces, so that the rest keeps its place. */
const blank = (text: string, pattern: RegExp) =>
  text.replace(pattern, (match) => match.replace(/[^\n]/g, " "));

const proseOf = (markdown: string) => blank(markdown, /^```.*?^```$/gms);

/** As GitHub makes them: without punctuation, and numbered where a heading repeats. */
function anchorsOf(markdown: string): string[] {
  const slugs = [...proseOf(markdown).matchAll(/^#+ (.+)$/gm)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function find(text: string, pattern: RegExp): Reference[] {
  return [...text.matchAll(pattern)].map(({ 1: path = "", 2: anchor, index }) => ({
    index,
    path,
    anchor,
  }));
}

/** People copy an example's folder elsewhere, so it names the manual's pages and links to none. */
const exampleOf = (file: string) => /^examples\/[^/]+\//.exec(file)?.[0];

function referencesOf(file: string, text: string): Reference[] {
  if (file.endsWith(".md")) {
    const prose = proseOf(text);
    const links = find(blank(prose, /`[^`\n]+`/g), relativeLink).map((link) => ({
      ...link,
      isLink: true,
      path: link.path === "" ? file : posix.join(posix.dirname(file), link.path),
    }));
    const pages = exampleOf(file) ? find(prose, manualPage) : [];
    return [...links, ...find(prose, sourcePath), ...pages];
  }
  // A project has a docs folder too, so the strings of a test name files that are made up.
  const isTest = /(^|\/)(test|e2e)\//.test(file);
  return find(isTest ? blank(text, /^(?!\s*(\/\/|\/?\*)).+$/gm) : text, manualPage);
}

/** The references of one file that lead nowhere. */
export function linkProblems(file: string, tree: Tree): string[] {
  const text = tree.read(file);
  return referencesOf(file, text).flatMap(({ index, path, anchor, isLink }) => {
    const place = `${file}:${text.slice(0, index).split("\n").length}`;
    if (isLink && !path.startsWith(exampleOf(file) ?? "")) {
      return [`${place}: ${path} will not be in a copy of this example`];
    }
    if (!tree.has(path)) return [`${place}: ${path} does not exist`];
    const isFound = !anchor || !path.endsWith(".md") || anchorsOf(tree.read(path)).includes(anchor);
    return isFound ? [] : [`${place}: ${path} has no heading #${anchor}`];
  });
}

export function checkLinks(files: readonly string[]): void {
  const tree: Tree = {
    has: (path) => existsSync(join(root, path)),
    read: (path) => readFileSync(join(root, path), "utf8"),
  };
  const problems = files.flatMap((file) => linkProblems(file, tree));
  if (problems.length > 0) throw new CheckFailed(problems.join("\n"));
}
