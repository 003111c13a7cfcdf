// A rename is tried on a copy of the project, and refused unless every name there keeps its meaning.

import { groupBy } from "@ambience/basics";
import { type Diagnostic, isError, type Location } from "@ambience/lidl-lang";
import {
  type Definition,
  describeDefinition,
  describePlace,
  type Edit,
  edited,
  isMember,
  type Occurrence,
  RenameRefused,
  requireFreeName,
  requireRenamable,
} from "@ambience/lidl-lang/editor";
import { isServiceFile } from "@ambience/manifest-model";
import { Analysis } from "./analysis.ts";
import { librarySymbols } from "./library.ts";

/** `here` holds every meaning of the name under the cursor. */
export function renameTarget(analysis: Analysis, here: Occurrence[]): Occurrence {
  const [target] = here;
  if (!target) throw new RenameRefused("There is no name here that can be renamed.");
  const { definition } = target;
  requireRenamable(definition);
  if (definition.symbols === librarySymbols()) {
    throw new RenameRefused(`\`${definition.name}\` belongs to Ambience's library.`);
  }
  const obstacle = obstacleTo(definition, analysis);
  if (obstacle) {
    const place = describePlace(obstacle);
    throw new RenameRefused(`An error may hide a use. Fix ${place} first: ${obstacle.message}.`);
  }
  return target;
}

export function renameEdits(analysis: Analysis, definition: Definition, name: string): Edit[] {
  requireFreeName(definition, name);
  const uses = analysis.occurrences().filter((each) => each.definition === definition);
  const places = new Map(uses.map(({ at }) => [describePlace(at), at]));
  requireUnshared(analysis, definition, places);
  const edits = [...places.values()].map((at) => ({ at, text: name }));

  const files = new Map(analysis.files);
  for (const [file, own] of groupBy(edits, ({ at }) => at.file)) {
    files.set(file, edited(files.get(file) ?? "", own));
  }
  const renamed = new Analysis(files, analysis.setting);
  requireSameMeanings(analysis, renamed, shiftBy(edits));
  requireNoNewErrors(analysis, renamed);
  return edits;
}

const hidesNames = /^(syntax|merge-conflict|encoding|file-too-large|too-deep|name-too-long)$/;

/** An error that keeps some file's names from being found. */
function obstacleTo(definition: Definition, analysis: Analysis): Diagnostic | undefined {
  const { unreadable = [], loose } = analysis.setting;
  // YAML's values are read by their types, so those must be sound.
  const needsTypes = isMember(definition) && !loose;
  const misshapen = [...analysis.projects()].flatMap(([file, { manifest }]) =>
    manifest ? [] : file,
  );
  const notYaml = analysis.finders().flatMap(({ root, reader }) => (root ? [] : reader.file));
  const hides = ({ file, code }: Diagnostic) => {
    if (analysis.isLidl(file)) return needsTypes || hidesNames.test(code);
    if (misshapen.includes(file) || notYaml.includes(file)) return true;
    return needsTypes && isServiceFile(file) && code !== "no-source";
  };
  return (
    unreadable.find(({ file }) => /\.(lidl|ya?ml)$/.test(file)) ??
    analysis.diagnostics().filter(isError).find(hides)
  );
}

/** One constraint may serve two procedures, one scenario two deployments, and an anchor anything. */
function requireUnshared(analysis: Analysis, target: Definition, places: Map<string, Location>) {
  const refuse = (at: Location, other: string) => {
    const shared = `At ${describePlace(at)}, \`${target.name}\` is also ${other}`;
    throw new RenameRefused(`${shared}. Write the two apart first.`);
  };
  for (const { at, definition } of analysis.occurrences()) {
    if (definition !== target && places.has(describePlace(at))) {
      refuse(at, describeDefinition(definition));
    }
  }
  for (const at of analysis.finders().flatMap(({ strings }) => strings)) {
    const pastQuote = { ...at, start: { ...at.start, column: at.start.column + 1 } };
    if ([at, pastQuote].some((each) => places.has(describePlace(each)))) refuse(at, "a string");
  }
}

/** Where a place is after the edits, none of which spans lines. */
function shiftBy(edits: Edit[]): (at: Location) => Location {
  const lineOf = ({ file, start }: Location) => `${file}:${start.line}`;
  const byLine = groupBy(edits, ({ at }) => lineOf(at));
  return (at) => {
    let { column } = at.start;
    for (const { at: old, text } of byLine.get(lineOf(at)) ?? []) {
      const growth = text.length - (old.end.column - old.start.column);
      if (old.start.column < at.start.column) column += growth;
    }
    return { ...at, start: { ...at.start, column } };
  };
}

function requireSameMeanings(old: Analysis, renamed: Analysis, shift: (at: Location) => Location) {
  const byPlace = groupBy(renamed.occurrences(), ({ at }) => describePlace(at));
  const meaningsAt = (at: Location) =>
    (byPlace.get(describePlace(shift(at))) ?? []).map(({ definition }) => definition);
  const declarations = old.symbols().occurrences.filter(({ declares }) => declares);
  const successors = new Map(
    declarations.map(({ at, definition }) => [definition, meaningsAt(at)[0]]),
  );

  for (const { at, definition } of old.occurrences()) {
    // It follows its owner, which is checked.
    if (definition.kind === "implicit type") continue;
    const isSame = (now: Definition) =>
      successors.has(definition)
        ? now === successors.get(definition)
        : now.id === definition.id && isLibrarys(now) === isLibrarys(definition);
    const meanings = meaningsAt(at);
    if (meanings.some(isSame)) continue;
    const instead = meanings[0] ? `, but ${describeDefinition(meanings[0])}` : "";
    const was = `${describeDefinition(definition)}${isLibrarys(definition) ? " of the library" : ""}`;
    throw new RenameRefused(
      `The name at ${describePlace(at)} would no longer mean ${was}${instead}.`,
    );
  }
}

const isLibrarys = ({ symbols }: Definition) => symbols === librarySymbols();

function requireNoNewErrors(old: Analysis, renamed: Analysis): void {
  const kindOf = ({ file, start, code }: Diagnostic) => `${file}:${start.line}:${code}`;
  const known = new Set(old.diagnostics().map(kindOf));
  const added = renamed.diagnostics().find((each) => isError(each) && !known.has(kindOf(each)));
  if (!added) return;
  throw new RenameRefused(`That would be an error at ${describePlace(added)}: ${added.message}.`);
}
