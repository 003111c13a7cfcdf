// What a simulated camera can look at: a generated scene, or a picture of the project's. Pictures
// are plain PGM files, scaled in whole numbers, so that every host gets the same pixels.

import type { Diagnostic } from "@ambience/lidl-lang";
import type { Plan } from "../plan/types.ts";
import { pictureFiles } from "../project/files.ts";
import type { ProjectFiles } from "../project/types.ts";
import { quote, Report } from "../yaml/report.ts";

/** As in kernel/library/hardware.hpp. */
export const frameSize = { width: 128, height: 96 };
export const maxPictures = 64;
const longestSide = 1024;

export const animals = ["deer", "boar", "fox", "hare"] as const;
export type Animal = (typeof animals)[number];

/** What a camera can be set to. It starts with the first. */
export function cameraViews(plan: Plan | undefined): string[] {
  return ["visitors", "empty", ...animals, ...Object.keys(plan?.pictures ?? {})];
}

export const pictureAdvice =
  "add the picture on the camera's card in the studio, or convert it with " +
  "'magick PHOTO -resize 256x -compress none pictures/NAME.pgm'";

/** Grey levels from 0 for black to 255, in rows from the top. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

export function formatPicture({ width, height, pixels }: Picture): string {
  // The format allows a line 70 characters.
  const perLine = 16;
  const lines = Array.from({ length: Math.ceil(pixels.length / perLine) }, (_, line) =>
    pixels.subarray(line * perLine, (line + 1) * perLine).join(" "),
  );
  return `P2\n${width} ${height}\n255\n${lines.join("\n")}\n`;
}

function parsePicture(report: Report, text: string): Picture | undefined {
  const words = wordsOf(text);
  const end = { start: text.trimEnd().length, end: text.trimEnd().length };
  const number = (what: string, least: number, most: number) => {
    const word = words.next().value;
    const value = word && /^\d+$/.test(word.text) ? Number(word.text) : Number.NaN;
    if (value >= least && value <= most) return value;
    const found = word ? `found ${quote(word.text)}` : "the file ends";
    const message = `expected ${what} from ${least} to ${most}, but ${found}`;
    return report.error(word ?? end, "bad-picture", message, pictureAdvice);
  };

  const magic = words.next().value;
  if (magic?.text !== "P2") {
    const message = "this is not a plain PGM picture, which starts with 'P2'";
    return report.error(magic ?? end, "bad-picture", message, pictureAdvice);
  }
  const width = number("a width", 1, longestSide);
  const height = width && number("a height", 1, longestSide);
  const white = height && number("the level of white", 1, 65_535);
  if (!width || !height || !white) return undefined;
  const pixels = new Uint8Array(width * height);
  for (let at = 0; at < pixels.length; at++) {
    const level = number("a grey level", 0, white);
    if (level === undefined) return undefined;
    pixels[at] = Math.round((level * 255) / white);
  }
  const extra = words.next().value;
  if (!extra) return { width, height, pixels };
  const message = `there are more pixels than ${width} by ${height}`;
  return report.error(extra, "bad-picture", message, "correct the size at the top of the file");
}

function* wordsOf(text: string) {
  for (const { 0: word, index } of text.matchAll(/#.*|[^\s#]+/g)) {
    if (!word.startsWith("#")) yield { text: word, start: index, end: index + word.length };
  }
}

/** The middle of the picture, as much as has the frame's shape. Each pixel is a mean of those under it. */
export function fitToFrame({ width, height, pixels }: Picture): Picture {
  const step = Math.min(width / frameSize.width, height / frameSize.height);
  const under = (at: number, side: number, frameSide: number) => {
    const edge = (place: number) => Math.floor(side / 2 + (place - frameSide / 2) * step);
    const first = Math.max(edge(at), 0);
    return [first, Math.max(edge(at + 1), first + 1)] as const;
  };
  const fitted = new Uint8Array(frameSize.width * frameSize.height).map((_, at) => {
    const [left, right] = under(at % frameSize.width, width, frameSize.width);
    const [top, bottom] = under(Math.floor(at / frameSize.width), height, frameSize.height);
    let sum = 0;
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) sum += pixels[y * width + x] ?? 0;
    }
    return Math.round(sum / ((right - left) * (bottom - top)));
  });
  return { ...frameSize, pixels: fitted };
}

type Loaded = { text: string; frame?: string; diagnostics: Diagnostic[] };

/** The studio loads its project at every key, and a picture seldom changes. */
let lastLoaded = new Map<string, Loaded>();

function loadPicture(file: string, text: string): Loaded {
  const known = lastLoaded.get(file);
  if (known?.text === text) return known;
  const report = new Report(file, text);
  const picture = parsePicture(report, text);
  const frame = picture && btoa(String.fromCharCode(...fitToFrame(picture).pixels));
  return { text, frame, diagnostics: report.diagnostics };
}

export function loadPictures(files: ProjectFiles) {
  const paths = pictureFiles(files);
  const excess = paths[maxPictures];
  if (excess) {
    const report = new Report(excess, "");
    const message = `a project may have at most ${maxPictures} pictures, and this has ${paths.length}`;
    report.error({ start: 0, end: 0 }, "too-many", message, "remove some from pictures/");
    return { pictures: {}, diagnostics: report.diagnostics };
  }
  lastLoaded = new Map(paths.map((path) => [path, loadPicture(path, files.get(path) ?? "")]));
  const frames = [...lastLoaded].flatMap(([path, { frame }]) => (frame ? [[path, frame]] : []));
  return {
    pictures: Object.fromEntries(frames) as Record<string, string>,
    diagnostics: [...lastLoaded.values()].flatMap(({ diagnostics }) => diagnostics),
  };
}

export function pictureOf({ pictures = {} }: Plan, path: string): Picture | undefined {
  if (!Object.hasOwn(pictures, path)) return undefined;
  const pixels = Uint8Array.from(atob(pictures[path] ?? ""), (char) => char.charCodeAt(0));
  return { ...frameSize, pixels };
}
