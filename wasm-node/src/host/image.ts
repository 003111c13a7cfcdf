// A wasm image is the kernel's module, followed by custom sections that hold the node's table and
// one module for each group. docs/images.md has the format.

const FORMAT = 1;
const MODULE_HEADER_BYTES = 8;
const CUSTOM_SECTION = 0;

export interface WasmImage {
  kernel: WebAssembly.Module;
  table: Uint8Array;
  groups: WebAssembly.Module[];
}

export async function loadImage(bytes: Uint8Array): Promise<WasmImage> {
  const kernel = await compile(bytes.subarray(0, kernelLength(bytes)));
  const sections = [...customSections(bytes)];
  const named = (name: string) => sections.filter((s) => s.name === name).map((s) => s.content);
  const [format] = named("ambience.format");
  const [table] = named("ambience.table");
  if (!format || !table) throw new Error("This file is not an Ambience image.");
  if (format[0] !== FORMAT) {
    throw new Error(`This image has format ${format[0]}, and this version runs format ${FORMAT}.`);
  }
  return { kernel, table, groups: await Promise.all(named("ambience.group").map(compile)) };
}

function compile(bytes: Uint8Array): Promise<WebAssembly.Module> {
  return WebAssembly.compile(new Uint8Array(bytes));
}

/** Compiled without what follows it, every node's kernel is the same module to the engine. */
function kernelLength(bytes: Uint8Array): number {
  for (const { name, start } of customSections(bytes)) {
    if (name === "ambience.format") return start;
  }
  return bytes.length;
}

function* customSections(bytes: Uint8Array) {
  let offset = MODULE_HEADER_BYTES;
  const readLength = () => {
    let length = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = bytes[offset++] ?? 0;
      length += (byte % 128) * scale;
      if (byte < 128) return length;
    }
  };
  while (offset < bytes.length) {
    const start = offset;
    const id = bytes[offset++];
    const length = readLength();
    const end = offset + length;
    if (id === CUSTOM_SECTION) {
      const nameLength = readLength();
      const name = new TextDecoder().decode(bytes.subarray(offset, offset + nameLength));
      yield { name, start, content: bytes.subarray(offset + nameLength, end) };
    }
    offset = end;
  }
}
