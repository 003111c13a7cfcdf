import { hkdf } from "@noble/hashes/hkdf.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { utf8 } from "./bytes.ts";
import { frameKinds, nextTag, TAG_BYTES } from "./chain.ts";

export const PROJECT_KEY_BYTES = 32;

/** Every key of one project. No node has the project's key: each has only what derives from it. */
export class Keyring {
  readonly #projectKey: Uint8Array;

  constructor(projectKey: Uint8Array) {
    if (projectKey.length !== PROJECT_KEY_BYTES) {
      throw new RangeError(`A project's key has ${PROJECT_KEY_BYTES} bytes.`);
    }
    this.#projectKey = projectKey;
  }

  /** A simulation's, which anyone who knows the seed can work out. */
  static fromSeed(seed: number): Keyring {
    return new Keyring(sha256(utf8(`ambience simulation ${seed}`)));
  }

  /** The tag of the token that allows everything. It goes wherever the instance is moved. */
  instanceRoot(instance: string): Uint8Array {
    return this.#derive(`instance ${instance}`);
  }

  /** From which come the keys of the node's channels: its owner's, and each caller's. */
  nodeRoot(node: string): Uint8Array {
    return this.#derive(`node ${node}`);
  }

  ownerKey(node: string): Uint8Array {
    return nextTag(this.nodeRoot(node), Uint8Array.of(frameKinds.owner, 0));
  }

  /** What seals a board's new images. */
  updateKey(node: string): Uint8Array {
    return nextTag(this.nodeRoot(node), Uint8Array.of(frameKinds.update, 0));
  }

  /** What a caller shares with a node. The node derives it from the caller's id and the terms. */
  exchangeKey(node: string, callerId: number, terms: number): Uint8Array {
    const frame = Uint8Array.of(frameKinds.exchange, 6, terms, 0, 0, 0, 0, 0);
    new DataView(frame.buffer).setUint32(4, callerId, true);
    return nextTag(this.nodeRoot(node), frame);
  }

  /** The seed of the Ed25519 key that signs releases, and a hub's orders to its agents. */
  signingSeed(): Uint8Array {
    return this.#derive("signing");
  }

  /** What admits a node to its neighbours' WebSockets, where they are on different agents. */
  admissionSecret(): Uint8Array {
    return this.#derive("admission");
  }

  #derive(purpose: string): Uint8Array {
    return hkdf(sha256, this.#projectKey, utf8("ambience root 1"), utf8(purpose), TAG_BYTES);
  }
}
