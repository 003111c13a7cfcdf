// Tokens of the project's key. They travel only in bodies, since a URL may be logged.

import { z } from "zod";
import { listOf, manifestName } from "./shapes.ts";

const typed = z.string().max(2000);

/** `POST /api/tokens` answers a `TokenMessage`. The limits are as `ambience token` takes them. */
export const mintRequest = z.strictObject({
  deployment: manifestName.optional(),
  instance: typed,
  /** Makes an identity token for this name. */
  identity: typed.optional(),
  limits: z.strictObject({
    allow: listOf(typed, 256).optional(),
    where: listOf(typed, 32).optional(),
    expires: typed.optional(),
    node: typed.optional(),
    address: typed.optional(),
    holder: typed.optional(),
  }),
});
export type MintRequest = z.infer<typeof mintRequest>;

/** `POST /api/tokens/check` answers a `TokenCheck`, and `/api/tokens/revoke` a `RevokedToken`. */
export const tokenMessage = z.strictObject({ token: typed });
export type TokenMessage = z.infer<typeof tokenMessage>;

export interface TokenStanding {
  /** Whether it derives from the project's present key. */
  isGenuine: boolean;
  isRevoked: boolean;
}

export interface TokenCheck extends TokenStanding {
  /** The server's `Date.now()`, by which its tokens expire. */
  now: number;
}
