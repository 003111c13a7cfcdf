// Brings lidl files along, side by side in interfaces/, with all that they import.

import { checkLidl, findInterface, type Location, type Schema, topOf } from "@ambience/lidl-lang";
import { lidlFromYaml } from "@ambience/manifest-model";
import { quote, Report } from "@ambience/manifest-model/yaml";
import { fileNames, identifierFor, lastSegment, type Names, validName } from "../names.ts";
import { didYouMean } from "../original/context.ts";
import { isBuiltIn } from "../original/dsl.ts";
import type { InterfaceName } from "../original/model.ts";
import { libraryModule } from "../settings.ts";
import { nameOf, type Sources } from "../sources.ts";
import type { Draft } from "./draft.ts";
import type { LidlSearch } from "./lidl-search.ts";

/** Comments are matched so that an import inside one is passed over. */
const importsAndComments = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\b(import\s*)"([^"\n]*)"/g;

const stemOf = (path: string) => nameOf(path).replace(/\.(lidl|yaml)$/, "");

export class Interfaces {
  readonly #draft: Draft;
  readonly #sources: Sources;
  readonly #search: LidlSearch;
  readonly #stems: Names;
  /** The stem in the project of each source file. */
  readonly #copies = new Map<string, string>();

  constructor(draft: Draft, sources: Sources, search: LidlSearch) {
    this.#draft = draft;
    this.#sources = sources;
    this.#search = search;
    this.#stems = fileNames([...draft.files.keys()].map(stemOf));
  }

  /** Each is paired with where it is needed. */
  bring(wanted: [InterfaceName, Location][]): void {
    const carried = this.#check();
    const lacking = wanted.filter(
      ([{ name, path }]) => path?.value !== libraryModule && !findInterface(carried, name.value),
    );
    const found = lacking.map(([{ path }]) => path && this.#search.module(path));
    for (const source of found) if (source) this.#stemFor(source);
    // Iterating a Map also visits what is added on the way.
    for (const [source, stem] of this.#copies) this.#copy(source, stem);
    const schema = this.#check();
    if (this.#draft.problems.failed) return;

    const standIns = new Set<string>();
    for (const [index, [served, neededAt]] of lacking.entries()) {
      const { value: name } = served.name;
      if (findInterface(schema, name) || standIns.has(name)) continue;
      const source = found[index];
      if (source && !isBuiltIn(served.name)) this.#refuse(served, source, schema);
      else this.#standIn(served, neededAt);
      standIns.add(name);
    }
  }

  #check(): Schema {
    const files = [...this.#draft.files].filter(([path]) => path.startsWith("interfaces/"));
    const { schema, diagnostics } = checkLidl(new Map(files), { searchPaths: ["interfaces"] });
    if (!this.#draft.problems.failed) this.#draft.report(diagnostics);
    return schema;
  }

  #stemFor(source: string): string {
    const stem = this.#copies.get(source) ?? this.#stems.take(validName(stemOf(source)));
    this.#copies.set(source, stem);
    return stem;
  }

  #copy(source: string, stem: string): void {
    const { problems } = this.#draft;
    const file = this.#sources.tree.show(source);
    const written = this.#sources.text(source);
    const isYaml = source.endsWith(".yaml");
    const { text, diagnostics } = isYaml
      ? lidlFromYaml(file, written)
      : { text: written, diagnostics: [] };
    for (const problem of diagnostics) problems.add(problem);
    const report = new Report(file, text);
    const redirect = (whole: string, keyword: string | undefined, path: string, start: number) => {
      if (keyword === undefined) return whole;
      const at = isYaml ? topOf(file) : report.locate({ start, end: start + whole.length });
      const target = this.#target(path, source, at);
      return target === undefined ? whole : `${keyword}"./${this.#stemFor(target)}"`;
    };
    const copy = text.replace(importsAndComments, redirect);
    this.#draft.add(`interfaces/${stem}.lidl`, copy, isYaml ? topOf(file) : file);
  }

  #target(path: string, importer: string, at: Location): string | undefined {
    const [target, rival] = this.#search.imported(path, importer);
    if (target && !rival) return target;
    const both = [target, rival].map((each) => each && this.#sources.tree.show(each)).join(" or ");
    const message = rival ? `${quote(path)} could be ${both}` : `cannot find ${quote(path)}`;
    const hint = "put the file beside this one, or name its folder with -I";
    return this.#draft.problems.error(at, "unknown-import", message, hint);
  }

  #refuse({ name }: InterfaceName, source: string, { interfaces }: Schema): void {
    const known = interfaces.map((each) => each.name);
    const namesake = known.find((each) => lastSegment(each) === lastSegment(name.value));
    const message = `${this.#sources.tree.show(source)} has no service ${quote(name.value)}`;
    const hint = didYouMean(namesake ?? name.value, known);
    this.#draft.problems.error(name.at, "unknown-interface", message, hint);
  }

  #standIn({ name, path }: InterfaceName, neededAt: Location): void {
    const { problems } = this.#draft;
    if (!/^[A-Za-z]\w*(::[A-Za-z]\w*)*$/.test(name.value)) {
      problems.error(name.at, "bad-name", `${quote(name.value)} is not a lidl name`);
      return;
    }
    const short = lastSegment(name.value);
    const file = `interfaces/${this.#stems.take(identifierFor(short))}.lidl`;
    const namespace = name.value.slice(0, -short.length - 2);
    const heading = name.value === short ? "" : `namespace ${namespace};\n\n`;
    const note = "// Its declaration was not among the imported files. Add its procedures.";
    const at = !path || isBuiltIn(path) ? neededAt : path.at;
    this.#draft.add(file, `${heading}${note}\nservice ${short} {}\n`, at);
    if (!path) return;
    const message = `${quote(path.value)} was not found, so ${name.value} has no procedures`;
    const hint = `import with the folders above the deployment's in place, or fill in ${file}`;
    problems.warning(at, "missing-lidl", message, hint);
  }
}
