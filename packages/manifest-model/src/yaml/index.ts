// For other packages' YAML files, so that all are read by the same rules.

export { draftOf, spellEntry } from "./draft.ts";
export { type Fields, Reader } from "./reader.ts";
export { quote, Report, suggest } from "./report.ts";
export { type Entry, findEntry, isNull, type YamlNode } from "./tree.ts";
