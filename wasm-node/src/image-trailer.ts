// What ends an image's file, whatever its platform. docs/internals/formats.md has the format.

const FORMAT = 1;
const MAGIC = "AELN";
const TAIL_BYTES = 12;
/** A Linux image ends with these, which it reads itself. */
const LINUX_TRAILER_BYTES = 16;

/** Hashes, which say what differs between two images of a node that can adopt one. */
export interface ImageParts {
  /** Of the kernel's code, and of all else that only a restart can change. */
  fixed: string;
  /** By name: of each one's code and settings. */
  groups: Record<string, string>;
}

export interface ImageTrailer {
  identity: string;
  /** Their line tables. */
  groups: Record<string, { files: string[]; rows: number[][] }>;
  parts?: ImageParts;
}

/** A group may crash over and over, and most never do. */
const parsed = new WeakMap<Uint8Array, ImageTrailer | undefined>();

/** Undefined if the file has none that this version can read. */
export function trailerOf(image: Uint8Array): ImageTrailer | undefined {
  if (!parsed.has(image)) {
    parsed.set(image, read(image) ?? read(image.subarray(0, -LINUX_TRAILER_BYTES)));
  }
  return parsed.get(image);
}

function read(image: Uint8Array): ImageTrailer | undefined {
  const text = (start: number, end?: number) =>
    new TextDecoder().decode(image.subarray(start, end));
  if (image.length < TAIL_BYTES || text(-MAGIC.length) !== MAGIC) return undefined;
  const tail = new DataView(image.buffer, image.byteOffset + image.length - TAIL_BYTES);
  if (tail.getUint32(4, true) !== FORMAT) return undefined;
  try {
    return JSON.parse(text(-TAIL_BYTES - tail.getUint32(0, true), -TAIL_BYTES));
  } catch {
    return undefined;
  }
}
