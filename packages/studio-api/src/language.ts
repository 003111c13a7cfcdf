// The WebSocket `/api/language`: the page tells its text as it stands, saved or not, and asks about it.

import type { Diagnostic, Location, Position } from "@ambience/lidl-lang";
import { isProjectFile } from "@ambience/manifest-model";
import { z } from "zod";
import { manifestName } from "./shapes.ts";

/** Of C++ that is not the project's: it can be read, and never saved. */
export function isReferencePath(path: string): boolean {
  return /^(generated|kernel|library|toolchain)\//.test(path);
}

const path = z.string().max(1024);
const position = z.strictObject({ line: z.int32().positive(), column: z.int32().positive() });

const question = z.union([
  z.strictObject({ kind: z.literal("references") }),
  z.strictObject({ kind: z.enum(["text", "problems"]), path }),
  z.strictObject({
    kind: z.enum(["completions", "hover", "definitions", "signatures"]),
    path,
    position,
  }),
]);
export type LanguageQuestion = z.infer<typeof question>;

export const languageRequest = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("file"),
    path: path.refine(isProjectFile, "This is no file of a project"),
    /** Null once it is deleted. */
    text: z.string().nullable(),
  }),
  z.strictObject({
    type: z.literal("deployment"),
    path: manifestName,
  }),
  z.strictObject({ type: z.literal("ask"), id: z.int(), question }),
  z.strictObject({ type: z.literal("restart") }),
]);
export type LanguageRequest = z.infer<typeof languageRequest>;

export type CompletionKind =
  "function" | "field" | "variable" | "type" | "module" | "constant" | "keyword" | "file" | "text";

export interface Completion {
  kind: CompletionKind;
  label: string;
  /** Shown right after the label. */
  parameters?: string;
  type?: string;
  /** Markdown. */
  documentation?: string;
  /** In the snippet syntax of editors. It replaces the text from `start` to the cursor. */
  snippet: string;
  start: Position;
  filterText?: string;
  sortText?: string;
}

interface Signature {
  label: string;
  /** Markdown. */
  documentation?: string;
  /** The offsets of each in `label`. */
  parameters: [start: number, end: number][];
}

export interface LanguageAnswers {
  /** The read-only files that are worth browsing. */
  references: string[];
  /** Of any read-only file. */
  text: string;
  problems: Diagnostic[];
  /** If `isPartial`, more letters may bring others. */
  completions: { items: Completion[]; isPartial: boolean };
  /** Markdown. */
  hover: string;
  definitions: Location[];
  signatures: { items: Signature[]; active: number; activeParameter: number };
}

export type LanguageStatus =
  | { state: "idle" | "ready" }
  | { state: "starting"; message?: string }
  /** A question after `retryMillis` tries again. */
  | { state: "missing" | "stopped" | "busy"; message: string; retryMillis: number };

export type LanguageEvent =
  /** Null if there is none, or a newer question of its kind took its place, or clangd is away. */
  | { type: "answer"; id: number; answer: LanguageAnswers[keyof LanguageAnswers] | null }
  | { type: "status"; status: LanguageStatus }
  /** The socket then closes. */
  | { type: "refused"; message: string };
