// Builds, and the images that they make.

import type { Diagnostic } from "@ambience/lidl-lang";
import type { Plan } from "@ambience/manifest-model";
import { z } from "zod";
import { listOf, manifestName } from "./shapes.ts";

/** `POST /api/builds` builds the saved files and streams a `BuildEvent` a line. Hanging up cancels. */
export const buildRequest = z.strictObject({
  /** Builds every node as wasm, for the simulator. */
  sim: z.boolean(),
  /** The manifest's file name. By default, the one that the server was started on. */
  deployment: manifestName.optional(),
  /** All by default. */
  nodes: listOf(z.string(), 10_000).optional(),
  /** Builds the deployment with these changes, and writes nothing to the project's folder. */
  variant: z
    .strictObject({
      moves: listOf(z.strictObject({ instance: z.string(), in: z.string() }), 1000),
      devices: listOf(z.string(), 1000),
    })
    .optional(),
});

export type BuildRequest = z.infer<typeof buildRequest>;

/**
 * `GET /api/images/SHA256` answers the image: wasm, or a board's ELF. A board's also comes as
 * `SHA256.hex` and `SHA256.bin`.
 */
export interface ImageSummary {
  node: string;
  platform: string;
  sha256: string;
  /** The hash that a node running this image announces. */
  identity: string;
  flash: number;
  ram: number;
  kernel: PartSize;
  groups: (PartSize & { name: string })[];
  /**
   * What `updates` costs a real board, in bytes of flash. `updater` is part of the kernel's, and
   * `slot` is the most that `flash` may be.
   */
  updates?: Record<"loader" | "record" | "updater" | "slot" | "secondSlot", number>;
  rebuilt: boolean;
}

/** In bytes. `ram` is its stack and static data, and `memory` the same with its heap. */
export interface PartSize {
  flash: number;
  ram: number;
  memory: number;
}

/** `GET /api/generated/sim` and `/api/generated/real` list the C++ of the last such build. */
export interface GeneratedFile {
  path: string;
  text: string;
}

export type BuildEvent =
  | { type: "progress"; message: string; done: number; total: number }
  | { type: "built"; plan: Plan; images: ImageSummary[]; diagnostics: Diagnostic[] }
  | { type: "failed"; diagnostics: Diagnostic[]; message?: string };
