import { isReferencePath } from "@ambience/studio-api";
import { askLanguage } from "./connection.ts";
import type { LanguageService } from "./providers.ts";

/** Not an `.inc` or the like, which makes sense only where it is included. */
export const isCheckedCpp = (path: string) => /^services\/.*\.(cpp|h|hh|hpp|hxx)$/.test(path);

export const isCpp = (path: string) => isCheckedCpp(path) || isReferencePath(path);

export const cppService: LanguageService = {
  triggers: [".", "->", "::"],
  answer: (kind, path, position) => askLanguage({ kind, path, position }),
};
