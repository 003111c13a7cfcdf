import {
  TextReader,
  Uint8ArrayWriter,
  ZipWriter,
  type ZipWriterAddDataOptions,
} from "@zip.js/zip.js";

export async function zipOf(files: Record<string, string>, options?: ZipWriterAddDataOptions) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [path, text] of Object.entries(files)) {
    await zip.add(path, new TextReader(text), options);
  }
  return Buffer.from(await zip.close());
}
