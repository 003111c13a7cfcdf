// What several requests have in common.

import { isManifestFile } from "@ambience/manifest-model";
import { type ZodType, z } from "zod";

/** Counts before it checks: `z.array().max()` first finds the fault of each of a million items. */
export const listOf = <T extends ZodType>(item: T, most: number) =>
  z.array(z.unknown()).max(most).pipe(z.array(item));

export const manifestName = z
  .string()
  .max(1024)
  .refine(isManifestFile, "This is no manifest's file name");
