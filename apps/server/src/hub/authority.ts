import { Signer } from "@ambience/agent/protocol";
import { Keyring } from "@ambience/caplets";
import type { RevokedToken } from "@ambience/manifest-model";
import { listRevoked, projectKey } from "../project/index.ts";
import { Refusal } from "../refusal.ts";
import type { Records } from "./records/records.ts";

/** What a hub speaks for the project with. The key is not rotated while a hub runs. */
export interface Authority {
  readonly projectKey: Uint8Array;
  readonly keyring: Keyring;
  readonly signer: Signer;
  revoked: RevokedToken[];
}

/** Refuses a key that is not the one which the field was deployed with. */
export async function openAuthority(root: string, { ledger, roster }: Records): Promise<Authority> {
  const key = await projectKey(root);
  const keyring = new Keyring(key);
  const signer = new Signer(keyring);
  await ledger.update(({ signingKey, releases }) => {
    if (signingKey === signer.publicKey) return undefined;
    if (releases.length + roster.value.agents.length === 0) return { signingKey: signer.publicKey };
    throw new Refusal(
      409,
      ".ambience/keys/project.key is not the key that this cluster was deployed with. Restore that one, or start afresh with `ambience keys rotate --abandon-field`.",
    );
  });
  return { projectKey: key, keyring, signer, revoked: await listRevoked(root) };
}
