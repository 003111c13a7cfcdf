import { sectionId, sectionOf } from "./wasm-code.ts";
import { CUSTOM_SECTION, MODULE_HEADER_BYTES, section, WasmReader } from "./wasm-sections.ts";

/** Parts a module from its custom sections, which are for tools and hold its line tables. */
export function splitDebug(linked: Uint8Array) {
  const kept = [linked.subarray(0, MODULE_HEADER_BYTES)];
  const debug = new Map<string, Uint8Array>();
  for (const { id, content } of new WasmReader(linked, MODULE_HEADER_BYTES).sections()) {
    const reader = new WasmReader(content);
    if (id === CUSTOM_SECTION) debug.set(reader.name(), content.subarray(reader.offset));
    else kept.push(section(id, content));
  }
  return { module: Buffer.concat(kept), debug };
}

/** DWARF counts addresses from here, and an engine counts them from the start of the module. */
export function codeStart(module: Uint8Array): number {
  return sectionOf(module, sectionId.code).byteOffset - module.byteOffset;
}
