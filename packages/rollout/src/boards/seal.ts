// Makes the package that carries an image to its board. Whoever carries it can neither read nor
// change it.

import { type Keyring, nextTag } from "@ambience/caplets";
import {
  idOf,
  type Plan,
  type RevokedToken,
  revocationSlots,
  revokedOn,
} from "@ambience/manifest-model";
import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { concatBytes, hexToBytes } from "@noble/hashes/utils.js";
import { encodeHeader, encodeTerms, PIECE_BYTES, words } from "./package-format.ts";
import { readSlotImages } from "./slot-images.ts";
import { callDeadlineMicros, updatedBoard } from "./status.ts";

const SETTLE_MICROS = 3_000_000;
/** The call that finds the board rebooting is lost, and so may be the next. */
const CALLS_IN_A_TRIAL = 6;
const LONGEST_WORD = 0xffff_ffff;
/** `purpose` of kernel/update/package.cpp. */
const purposes = { header: 1, pieces: 2 };

export interface SealRequest {
  keyring: Keyring;
  /** The one that the image was built from. */
  plan: Plan;
  node: string;
  /** The board's ELF. */
  image: Uint8Array;
  /** Above that of every earlier order to this board, whichever image it was for. */
  sequence: number;
  /** The project's list as it is now, which an old image may never have heard of. */
  revoked: readonly RevokedToken[];
  /** The period of the image that it runs now. Its holders keep to that until they learn better. */
  earlierSleepMicros?: number;
  /** How long the image has to confirm itself. By default a minute, or more if the board sleeps. */
  trialMicros?: number;
  /** How long its groups must have stayed up by then. 3 s by default. */
  settleMicros?: number;
}

/** The same request gives the same bytes, so a hub that has restarted disturbs no transfer. */
export function sealUpdate(request: SealRequest): Uint8Array {
  const { keyring, plan, sequence, settleMicros = SETTLE_MICROS } = request;
  const board = updatedBoard(plan, request.node);
  if (!Number.isInteger(sequence) || sequence < 1 || sequence > LONGEST_WORD) {
    throw new RangeError(`A package's sequence number is from 1 to ${LONGEST_WORD}.`);
  }
  const built = readSlotImages(request.image);
  if (built.node !== board.id) throw new Error(`The image is not that of '${board.name}'.`);
  const revoked = revokedOn(plan, board.name, request.revoked).map(({ id }) => hexToBytes(id));
  const room = revocationSlots(board.platform);
  if (revoked.length > room) {
    throw new Error(
      `'${board.name}' would have to refuse ${revoked.length} revoked tokens, and has room for ${room}.`,
    );
  }

  const images = built.images.map((image) => concatBytes(image, ...revoked));
  const sleepMicros = Math.max(board.sleep?.everyMicros ?? 0, request.earlierSleepMicros ?? 0);
  const usualTrial = CALLS_IN_A_TRIAL * callDeadlineMicros(sleepMicros);
  const terms = encodeTerms({
    node: board.id,
    platform: idOf(board.platform.name),
    sequence,
    trialMillis: toMillis(request.trialMicros ?? usualTrial),
    settleMillis: toMillis(settleMicros),
    identity: built.identity,
    images,
  });
  // The terms hold the images' hashes, so no key and nonce ever seal two different pieces.
  const derive = (purpose: number) =>
    nextTag(keyring.updateKey(board.name), concatBytes(Uint8Array.of(purpose), terms));
  const key = derive(purposes.pieces);
  return concatBytes(
    encodeHeader(terms, derive(purposes.header)),
    ...images.flatMap((image, slot) => sealPieces(key, slot, image)),
  );
}

function sealPieces(key: Uint8Array, slot: number, image: Uint8Array): Uint8Array[] {
  return Array.from({ length: Math.ceil(image.length / PIECE_BYTES) }, (_, index) => {
    const offset = index * PIECE_BYTES;
    const cipher = chacha20poly1305(key, words(slot, offset, 0));
    return cipher.encrypt(image.subarray(offset, offset + PIECE_BYTES));
  });
}

const toMillis = (micros: number) => Math.min(Math.ceil(micros / 1000), LONGEST_WORD);
