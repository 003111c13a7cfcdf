// A class mesh: one live cluster that a teacher drew, in which each student's tab is a node. The
// routes are under `/api/lab`.

import type { CallError } from "@ambience/manifest-model";
import { z } from "zod";
import { listOf } from "./shapes.ts";

export const maxSeats = 60;

/** A `browser` node, and the boards on its serial lines. */
export interface Seat {
  node: string;
  boards: string[];
}

export interface SeatRow extends Seat {
  isTaken: boolean;
  /** Those of its nodes that are connected. */
  up: string[];
  /** Told only to the teacher, and of one's own seat. `project` is the sitter's copy. */
  sitter?: { name: string; project: string };
}

export interface MeshView {
  /** Of the teacher's project. */
  name: string;
  /** Told only to the teacher, while it is there. */
  project?: string;
  isRunning: boolean;
  seats: SeatRow[];
}

/**
 * `GET mesh` answers it for a student's own class, and `GET classes/ID/mesh` for the teacher. So does
 * each route below.
 */
export interface MeshState {
  mesh?: MeshView;
}

/**
 * `PUT classes/ID/mesh` starts the mesh from one of the teacher's projects as it is saved now. With
 * `seats`, its last seat is first copied until there are that many. Those who sit in an earlier mesh
 * of the same project keep their seats.
 *
 * `POST classes/ID/mesh/stop` stops it, and `DELETE classes/ID/mesh` forgets it and its seats.
 * `DELETE classes/ID/mesh/seats/NODE` frees a seat. The student keeps the project.
 */
export const startMeshRequest = z.strictObject({
  project: z.string().max(100),
  seats: z.int().min(1).max(maxSeats).optional(),
});

/** `POST mesh/seat` takes that seat, or any free one. `DELETE mesh/seat` gives it up. */
export const takeSeatRequest = z.strictObject({ node: z.string().max(200).optional() });

// On a seat's `/api/live`, which has the image and the keys of the seat's nodes alone.

/** The nodes that are up. It comes before `started`, and with each change. */
export interface PeersEvent {
  type: "peers";
  up: string[];
}

/** The seat's boards that its tab is connected to now. */
export const boardsRequest = z.strictObject({
  type: z.literal("boards"),
  connected: listOf(z.string(), 100),
});

/** Calls an instance that the manifest exports. `data` is the arguments' message, in base64. */
export const callRequest = z.strictObject({
  type: z.literal("call"),
  id: z.int(),
  instance: z.string(),
  procedure: z.string(),
  data: z.base64(),
});
export type ExportCall = z.infer<typeof callRequest>;

export type AnswerEvent = { type: "answer"; id: number } & (
  | { data: string }
  | { error: CallError }
  /** Why it was not made. */
  | { refusal: string }
);
