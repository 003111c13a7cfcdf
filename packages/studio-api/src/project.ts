// A project's files.

import type { Diagnostic } from "@ambience/lidl-lang";
import { z } from "zod";
import type { Seat } from "./mesh.ts";

export interface StoredFile {
  path: string;
  /** Without a BOM and with LF line ends; a save puts back what the file had. */
  text: string;
  /** A hash of the bytes on disk. */
  revision: string;
}

/** A picture or another file that is not edited. `GET /api/assets/PATH` reads one, and `PUT` adds one. */
export interface Asset {
  path: string;
  size: number;
  /** Changes whenever the file does. */
  revision: string;
}

/** `POST /api/asset-moves` renames an asset, or deletes it if `to` is null. */
export const assetMove = z.strictObject({ from: z.string(), to: z.string().nullable() });

/** `GET /api/project` */
export interface ProjectSnapshot {
  name: string;
  /** Tells this folder from others of that name; unsent edits are kept under it in the browser. */
  id: string;
  /** The manifest that the server was started on, such as `deployment.yaml`. */
  deployment: string;
  files: StoredFile[];
  assets: Asset[];
  /** Files that could not be read as text, and why. */
  unreadable: Diagnostic[];
  /** Set by a lab, which says more at `/api/lab/projects/ID`. */
  isInLab?: true;
  /** Then only the routes that read are there, and builds only for the simulator. */
  isReadOnly?: true;
  /** The project is its owner's seat in a class mesh, which going live then joins. */
  seat?: Seat;
}

/** `PUT /api/file` answers a `SaveResult`, with status 409 when `saved` is false. */
export const saveRequest = z.strictObject({
  path: z.string(),
  /** Null deletes the file. */
  text: z.string().nullable(),
  /** The revision that the edit started from; null for a new file. */
  base: z.string().nullable(),
});

export type SaveRequest = z.infer<typeof saveRequest>;

export type SaveResult =
  { saved: true; revision: string | null } | { saved: false; current: StoredFile | null };

/** The WebSocket `/api/changes` sends one whenever a file changes on disk, whoever wrote it. */
export interface FileChange {
  path: string;
  /** Always null for an asset. */
  current: StoredFile | null;
  /** Set, with `current` null, when the file is there but cannot be read as text. */
  unreadable?: Diagnostic;
}
