import { Symbols } from "@ambience/lidl-lang/editor";
import { libraryFiles } from "@ambience/manifest-model";
import { once } from "./once.ts";

export const librarySymbols = once(() => new Symbols(libraryFiles, []));
