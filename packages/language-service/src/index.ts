export { RenameRefused } from "@ambience/lidl-lang/editor";
export { LanguageService, type Options } from "./language-service.ts";
