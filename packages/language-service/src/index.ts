export { RenameRefused } from "@ambience/lidl-lang/editor";
export { LanguageService } from "./language-service.ts";
export { manifestNameAt } from "./manifest-names.ts";
export { missingProcedures } from "./procedures/missing.ts";
