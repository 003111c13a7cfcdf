/** The sections of a little-endian ELF file, of either width, by name. */
export function elfSections(elf: Buffer): Map<string, Uint8Array> {
  const isWide = elf[4] === 2;
  const wordSize = isWide ? 8 : 4;
  const word = (at: number) => elf.readUIntLE(at, Math.min(wordSize, 6));
  const tableAt = word(isWide ? 40 : 32);
  const half = (index: number) => elf.readUInt16LE((isWide ? 58 : 46) + 2 * index);
  const [headerSize, count, namesIndex] = [half(0), half(1), half(2)];
  const headers = Array.from({ length: count }, (_, index) => {
    const at = tableAt + index * headerSize;
    const start = word(at + 8 + 2 * wordSize);
    return { nameAt: elf.readUInt32LE(at), start, end: start + word(at + 8 + 3 * wordSize) };
  });
  const namesAt = headers[namesIndex]?.start ?? 0;
  const nameAt = (at: number) => elf.toString("latin1", at, elf.indexOf(0, at));
  return new Map(
    headers.map((each) => [nameAt(namesAt + each.nameAt), elf.subarray(each.start, each.end)]),
  );
}
