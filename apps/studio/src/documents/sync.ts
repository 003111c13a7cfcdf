import { Turns } from "@ambience/basics";
import type { Diagnostic } from "@ambience/lidl-lang";
import type {
  Asset,
  FileChange,
  ProjectSnapshot,
  SaveRequest,
  SaveResult,
} from "@ambience/studio-api";
import { createStore } from "zustand/vanilla";
import { Refusal, SignedOut } from "../refusal.ts";
import { type Document, type Documents, isUnsaved } from "./documents.ts";

export interface FileServer {
  fetchProject(): Promise<ProjectSnapshot>;
  saveFile(request: SaveRequest): Promise<SaveResult>;
}

export interface SyncState {
  online: boolean;
  /** Why a server that does answer will not give this project. */
  refusal?: string;
  isSignedOut?: boolean;
  assets: Asset[];
  unreadable: Diagnostic[];
}

const saveDelay = 150;
const retryDelay = 1000;
/** A server that is silent this long counts as lost, though its answer is still taken. */
const patience = 15_000;

const awaitsSave = (document: Document) =>
  isUnsaved(document) && !document.conflict && !document.refusal;

/**
 * Keeps documents and disk alike. It makes one request at a time, so no answer is older than one
 * that it has already taken in.
 */
export class Sync {
  readonly store = createStore<SyncState>(() => ({ online: true, assets: [], unreadable: [] }));
  readonly #documents: Documents;
  readonly #server: FileServer;
  readonly #turns = new Turns();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #announced: FileChange[] = [];
  #outOfTouch = false;
  #projectId: string | undefined;

  constructor(documents: Documents, server: FileServer) {
    this.#documents = documents;
    this.#server = server;
    documents.store.subscribe(() => {
      if (documents.all().some(([, document]) => awaitsSave(document))) this.#flushIn(saveDelay);
    });
  }

  load({ id, name, files, assets, unreadable }: ProjectSnapshot): void {
    // Every `ambience studio` takes the same port, and one project's edits must not land in the next.
    this.#projectId ??= id;
    if (id !== this.#projectId) {
      throw new Refusal(`This address now serves another project, ${name}.`);
    }
    const gone = this.#documents.all().map(([path]) => [path, null] as const);
    this.#documents.receive(new Map([...gone, ...files.map((file) => [file.path, file] as const)]));
    this.store.setState({ assets, unreadable });
  }

  /** An announcement may be the late echo of an older save, so it is only a reason to look. */
  announce(change: FileChange): void {
    this.#announced.push(change);
    void this.flush();
  }

  /** Reads the whole project again, as announcements may have been missed. */
  refresh(): Promise<void> {
    this.#outOfTouch = true;
    return this.flush();
  }

  /** Resolves once all that can be saved is, or the server has proved to be out of reach. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#turns.take(() => this.#exchange());
  }

  /** The same, with the saves that were refused: what was in their way may have gone. */
  retry(): Promise<void> {
    for (const [path, { refusal }] of this.#documents.all()) {
      if (refusal) this.#documents.mark(path, { refusal: undefined });
    }
    return this.flush();
  }

  #flushIn(delay: number): void {
    this.#timer ??= setTimeout(() => void this.flush(), delay);
  }

  async #exchange(): Promise<void> {
    const isNews = ({ path, current }: FileChange) => {
      const { base, conflict } = this.#documents.get(path);
      return !current || current.revision !== (conflict ? conflict.theirs : base)?.revision;
    };
    const silence = setTimeout(() => this.store.setState({ online: false }), patience);
    try {
      if (this.#announced.splice(0).some(isNews) || this.#outOfTouch) {
        this.#outOfTouch = false;
        this.load(await this.#server.fetchProject());
      }
      for (const [path] of this.#documents.all()) {
        while (awaitsSave(this.#documents.get(path))) await this.#save(path);
      }
      this.store.setState({ online: true, refusal: undefined, isSignedOut: false });
    } catch (error) {
      this.#outOfTouch = true;
      const refusal = error instanceof Refusal ? error.message : undefined;
      this.store.setState({ online: false, refusal, isSignedOut: error instanceof SignedOut });
      this.#flushIn(retryDelay);
    } finally {
      clearTimeout(silence);
    }
  }

  async #save(path: string): Promise<void> {
    const { text, base } = this.#documents.get(path);
    this.#documents.mark(path, { sent: text });
    try {
      const result = await this.#server.saveFile({ path, text, base: base?.revision ?? null });
      if (result.saved) {
        const { revision } = result;
        const saved = text === null || revision === null ? null : { path, text, revision };
        this.#documents.mark(path, { sent: undefined, base: saved });
      } else if (result.current?.revision === base?.revision) {
        throw new Refusal("the file on disk cannot be read as text");
      } else {
        this.#documents.receive([[path, result.current]]);
      }
    } catch (error) {
      if (!(error instanceof Refusal) || error instanceof SignedOut) throw error;
      const refusal = this.#documents.get(path).text === text ? error.message : undefined;
      this.#documents.mark(path, { sent: undefined, refusal });
    }
  }
}
