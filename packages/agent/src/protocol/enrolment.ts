import type { X509Certificate } from "node:crypto";
import { z } from "zod";
import {
  agentId,
  hex,
  label,
  limits,
  nodeName,
  PROTOCOL_VERSION,
  ProtocolError,
  parseMessage,
  sha256Of,
  version,
} from "./basics.ts";

const codePrefix = "ambience-enrol.";
const maxCodeCharacters = 2048;

export const invitation = z.object({
  /** Such as `https://192.168.1.2:7422`. */
  hub: z.url({ protocol: /^https$/ }).max(300),
  /** `pinOf` the hub's certificate. */
  pin: hex(32),
  /** The project's `Signer.publicKey`. */
  signingKey: hex(32),
  /** Random. The hub knows from it which nodes the code is for, and when it expires. */
  secret: hex(16),
});
export type Invitation = z.infer<typeof invitation>;

/** The hash of the public key, so a certificate can be renewed without enrolling again. */
export function pinOf(certificate: X509Certificate): string {
  return sha256Of(certificate.publicKey.export({ format: "der", type: "spki" }));
}

/** One word that no shell alters. */
export function formatCode(invited: Invitation): string {
  const json = JSON.stringify({ version: PROTOCOL_VERSION, ...invited });
  return codePrefix + Buffer.from(json).toString("base64url");
}

/** Throws a `ProtocolError`, which never repeats the code. */
export function parseCode(typed: string): Invitation {
  // A terminal or a mail program may have wrapped it.
  const code = typed.replace(/\s/g, "");
  if (!code.startsWith(codePrefix) || code.length > maxCodeCharacters) {
    throw new ProtocolError(`This is not an enrolment code. One begins with "${codePrefix}"`);
  }
  const json = Buffer.from(code.slice(codePrefix.length), "base64url").toString();
  return invitation.parse(parseMessage(invitation.extend({ version }), json, "The enrolment code"));
}

/**
 * The first request with a secret binds it to that credential. The hub answers a repeat with the
 * same credential as before, even once the code has expired, for the first answer may be lost.
 */
export const enrolRequest = z.object({
  version,
  secret: hex(16),
  /** Random, and made by the agent. The hub need keep only its hash. */
  credential: hex(32),
  hostname: label,
  /** As in a `Report`. */
  machine: hex(16),
});
export type EnrolRequest = z.infer<typeof enrolRequest>;

export const enrolled = z.object({
  version,
  agent: agentId,
  nodes: z.array(nodeName).max(limits.nodes),
});
export type Enrolled = z.infer<typeof enrolled>;
