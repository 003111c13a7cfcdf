// What commands and reports share. docs/internals/protocols.md has their format.

export const MESSAGE_HEAD_BYTES = 24;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function readLong(view: DataView, offset: number): number {
  return Number(view.getBigUint64(offset, true));
}
