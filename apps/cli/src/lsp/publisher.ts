import { messageOf } from "@ambience/basics";
import type { Connection, Diagnostic } from "vscode-languageserver";
import { Watchers } from "./watchers.ts";
import type { Member, Workspace } from "./workspace.ts";

/** A burst of keys, or a program that empties a file and then fills it, is checked once. */
const quietMillis = 60;

/** Keeps the editor's diagnostics current, for every file that goes with an open one. */
export class Publisher {
  readonly #connection: Connection;
  readonly #workspace: () => Workspace;
  readonly #watchers: Watchers;
  /** What the editor was last told of each URI. */
  readonly #told = new Map<string, string>();
  #timer: NodeJS.Timeout | undefined;
  #round = 0;

  constructor(connection: Connection, workspace: () => Workspace) {
    this.#connection = connection;
    this.#workspace = workspace;
    this.#watchers = new Watchers(
      () => this.refresh(),
      (error) => this.#log(error),
    );
  }

  /** `reopened` is told of even if nothing is new. */
  refresh(reopened?: string): void {
    if (reopened !== undefined) this.#told.set(reopened, "");
    const round = ++this.#round;
    clearTimeout(this.#timer);
    const publish = () => this.#publish(round).catch((error) => this.#log(error));
    this.#timer = setTimeout(publish, quietMillis);
  }

  stop(): void {
    this.#round++;
    clearTimeout(this.#timer);
    this.#watchers.follow([]);
  }

  async #publish(round: number): Promise<void> {
    const workspace = this.#workspace();
    const { documents } = workspace;
    const found = await Promise.allSettled(documents.map(({ uri }) => workspace.find(uri)));
    if (round !== this.#round) return;

    const members: Member[] = [];
    const own = new Map<string, Diagnostic[]>();
    for (const [index, { uri }] of documents.entries()) {
      const result = found[index];
      if (result?.status === "rejected") own.set(uri, [failure(result.reason)]);
      if (result?.status !== "fulfilled" || !result.value) continue;
      members.push(result.value);
      own.set(uri, result.value.unit.service.diagnostics().get(result.value.path) ?? []);
    }
    const units = [...new Set(members.map(({ unit }) => unit))];
    this.#watchers.follow(units);
    const others = units.flatMap(({ service }) =>
      [...service.diagnostics()].map(([path, list]) => [service.uriOf(path), list] as const),
    );
    // A file that several import may look different to each, so its own unit has the last word.
    this.#tell(new Map([...others, ...own]), documents);
  }

  #tell(current: Map<string, Diagnostic[]>, documents: Workspace["documents"]): void {
    for (const uri of new Set([...current.keys(), ...this.#told.keys()])) {
      const version = documents.find((document) => document.uri === uri)?.version;
      const params = { uri, version, diagnostics: current.get(uri) ?? [] };
      const told = JSON.stringify(params);
      if (this.#told.get(uri) !== told) {
        this.#connection.sendDiagnostics(params).catch((error) => this.#log(error));
      }
      if (current.has(uri)) this.#told.set(uri, told);
      else this.#told.delete(uri);
    }
  }

  #log(error: unknown): void {
    this.#connection.console.error(String(error));
  }
}

/** Such as a project over the limits on size. */
function failure(error: unknown): Diagnostic {
  const top = { line: 0, character: 0 };
  const message = messageOf(error);
  return { range: { start: top, end: top }, severity: 1, source: "ambience", message };
}
