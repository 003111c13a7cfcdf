// A project's earlier versions.

import { z } from "zod";
import { listOf } from "./shapes.ts";

/** `GET /api/history` lists them, newest first. */
export interface VersionSummary {
  /** When it was recorded, in milliseconds since 1970. */
  id: number;
  name?: string;
  /** The paths in which it differs from the version before it. */
  changed: string[];
}

/** `POST /api/history` records the saved files as a version with a name. */
export const versionRequest = z.strictObject({ name: z.string().trim().min(1).max(100) });

/** `GET /api/history/ID` lists the files in which that version differs from the saved ones. */
export interface Difference {
  path: string;
  /** Null where there is no such file. An asset is given as its hash. */
  earlier: string | null;
  now: string | null;
}

/**
 * `POST /api/history/ID/restore` records the present as a version, and then puts these assets back.
 * The page puts texts back itself, as an edit that can be undone.
 */
export const restoreRequest = z.strictObject({ assets: listOf(z.string(), 10_000) });
