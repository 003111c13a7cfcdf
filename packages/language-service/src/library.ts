import { findInterface, type Interface } from "@ambience/lidl-lang";
import { Symbols } from "@ambience/lidl-lang/editor";
import { library, libraryFiles } from "@ambience/manifest-model";
import { once } from "./once.ts";

export const librarySymbols = once(() => new Symbols(libraryFiles, []));

/** A project's interface may have the name of one of the library's. */
export const isLibrarysInterface = (service: Interface) =>
  findInterface(library.schema, service.name) === service;
