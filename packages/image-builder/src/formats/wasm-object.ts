// llvm-objcopy cannot change a wasm object's symbols, so this does. The format is in Linking.md of
// WebAssembly/tool-conventions.

import {
  CUSTOM_SECTION,
  customSection,
  leb128,
  MODULE_HEADER_BYTES,
  section,
  WasmReader,
} from "./wasm-sections.ts";

const subsection = { comdats: 7, symbols: 8 };
const symbolKind = { data: 1, section: 3 };
const flag = { weak: 0x01, local: 0x02, hidden: 0x04, undefined: 0x10, explicitName: 0x40 };

/** Makes every symbol that the object defines local to it, except `shown`. */
export function hideSymbols(object: Uint8Array, shown: string): Uint8Array {
  const sections = [...new WasmReader(object, MODULE_HEADER_BYTES).sections()];
  const rewritten = sections.map(({ id, content }) => {
    const reader = new WasmReader(content);
    if (id !== CUSTOM_SECTION || reader.name() !== "linking") return section(id, content);
    const version = reader.number();
    // The linker keeps one of the comdats that share a name, even if their symbols are local.
    const kept = [...reader.sections()]
      .filter((part) => part.id !== subsection.comdats)
      .map((part) =>
        section(
          part.id,
          part.id === subsection.symbols ? localized(part.content, shown) : part.content,
        ),
      );
    return customSection("linking", leb128(version), ...kept);
  });
  return Buffer.concat([object.subarray(0, MODULE_HEADER_BYTES), ...rewritten]);
}

function localized(table: Uint8Array, shown: string): Uint8Array {
  const changed = Buffer.from(table);
  const reader = new WasmReader(table);
  for (let left = reader.number(); left > 0; left--) {
    const kind = reader.number();
    const flagsAt = reader.offset;
    const flags = reader.number();
    const name = readSymbol(reader, kind, flags);
    if (flags & flag.undefined || name === shown) continue;
    // These bits are all in the first byte of the number, so its length stays.
    changed[flagsAt] = (changed.readUInt8(flagsAt) & ~(flag.weak | flag.hidden)) | flag.local;
  }
  return changed;
}

/** Reads the rest of one symbol, and gives its name if it has one. */
function readSymbol(reader: WasmReader, kind: number, flags: number): string | undefined {
  const isDefined = !(flags & flag.undefined);
  if (kind === symbolKind.data) {
    const name = reader.name();
    const segmentOffsetAndSize = isDefined ? 3 : 0;
    for (let field = 0; field < segmentOffsetAndSize; field++) reader.number();
    return name;
  }
  reader.number();
  const isNamed = kind !== symbolKind.section && (isDefined || flags & flag.explicitName);
  return isNamed ? reader.name() : undefined;
}
