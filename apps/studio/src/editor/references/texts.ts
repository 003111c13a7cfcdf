// The C++ that is there to be read: generated, the kernel's, the library's and the toolchain's.

import { Turns } from "@ambience/basics";
import { isReferencePath } from "@ambience/studio-api";
import { create } from "zustand";
import { askLanguage } from "../language/connection.ts";

/** Null for a file that is no longer generated. */
export const useReferences = create<{ texts: ReadonlyMap<string, string | null> }>(() => ({
  texts: new Map(),
}));

/** One at a time, since the server drops a question for a newer one of its kind. */
const loading = new Turns();

/** Whether the file can now be shown, as any of the project's own can. */
export async function loadReference(path: string): Promise<boolean> {
  const isKnown = () => typeof useReferences.getState().texts.get(path) === "string";
  if (!isReferencePath(path) || (isKnown() && !path.startsWith("generated/"))) return true;
  await loading.take(async () => {
    const text = await askLanguage({ kind: "text", path });
    if (text === undefined) return;
    useReferences.setState(({ texts }) => ({ texts: new Map(texts).set(path, text) }));
  });
  return isKnown();
}
