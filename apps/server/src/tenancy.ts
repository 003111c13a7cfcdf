import type { IncomingHttpHeaders } from "node:http";
import type { ImageBuilder } from "@ambience/image-builder";
import type { Diagnostic } from "@ambience/lidl-lang";
import type { Seat } from "@ambience/studio-api";
import type { HistoryLimits } from "./history/version-store.ts";
import type { Venue, Wishes } from "./live/venue.ts";
import type { ChangeListeners } from "./project/changes.ts";
import type { AdmitFile } from "./project/folder.ts";
import type { CheckedProject, ProjectFolder } from "./project/index.ts";

/** What a project's real images are built from, while it is a seat in a class mesh. */
export interface SeatTerms {
  seat: Seat;
  /** The only ones that it may build. */
  nodes: string[];
  /** The mesh's, in place of the project's. */
  key: Uint8Array;
  /** Plans the teacher's manifest with the sitter's code, and warns of each edit that is left out. */
  check(
    folder: ProjectFolder,
  ): Promise<Pick<CheckedProject, "plan" | "files" | "diagnostics"> & { warnings: Diagnostic[] }>;
}

/** How a project is served in a lab, which has already decided who may reach it. */
export interface Tenancy {
  /** The project's. It is also its folder's name. */
  id: string;
  name: string;
  /** Whose turn a build takes. */
  tenant: string;
  /** The whole lab's, which compiles in the sandbox. */
  builder: ImageBuilder;
  /** Leaves out every route that writes, or that gives a key. */
  isReadOnly: boolean;
  historyLimits: HistoryLimits;
  /** Shared with those who only read, so that they follow the owner's edits. */
  listeners: ChangeListeners;
  objectionTo(headers: IncomingHttpHeaders): string | undefined;
  /** Counts against all of the owner's projects. */
  admitFile: AdmitFile;
  venueFor(wishes: Wishes): Venue;
  seatTerms(): SeatTerms | undefined;
}
