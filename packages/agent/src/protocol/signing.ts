import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import type { Keyring } from "@ambience/caplets";
import { z } from "zod";
import { hex, limits, ProtocolError, parseMessage } from "./basics.ts";

/** It is signed with the body, so that a signature for one kind is none for another. */
export type SignedKind = "release" | "order" | "request";

/** The body is JSON, kept as the very text that was signed. */
export const signed = z.object({ body: z.string().max(limits.messageBytes), signature: hex(64) });
export type Signed = z.infer<typeof signed>;

/** The DER before an Ed25519 key's 32 bytes (RFC 8410). */
const privatePrefix = Buffer.from("302e020100300506032b657004220420", "hex");
const publicPrefix = Buffer.from("302a300506032b6570032100", "hex");

const signedBytes = (kind: SignedKind, body: string) => Buffer.from(`ambience ${kind}\n${body}`);

/** Signs as the project. Only a hub has one. */
export class Signer {
  /** In hexadecimal. */
  readonly publicKey: string;
  readonly #privateKey: KeyObject;

  constructor(keyring: Pick<Keyring, "signingSeed">) {
    const key = Buffer.concat([privatePrefix, keyring.signingSeed()]);
    this.#privateKey = createPrivateKey({ key, format: "der", type: "pkcs8" });
    const der = createPublicKey(this.#privateKey).export({ format: "der", type: "spki" });
    this.publicKey = der.subarray(publicPrefix.length).toString("hex");
  }

  sign(kind: SignedKind, value: object): Signed {
    const body = JSON.stringify(value);
    const signature = sign(null, signedBytes(kind, body), this.#privateKey);
    return { body, signature: signature.toString("hex") };
  }
}

/** Throws a `ProtocolError`. Nothing of the body is read until its signature holds. */
export function openSigned<T>(
  publicKey: string,
  kind: SignedKind,
  { body, signature }: Signed,
  schema: z.ZodType<T>,
): T {
  const der = Buffer.concat([publicPrefix, Buffer.from(publicKey, "hex")]);
  const key = createPublicKey({ key: der, format: "der", type: "spki" });
  if (!verify(null, signedBytes(kind, body), key, Buffer.from(signature, "hex"))) {
    throw new ProtocolError(`The ${kind} is damaged, or was not signed with this project's key.`);
  }
  return parseMessage(schema, body, `The ${kind}`);
}
