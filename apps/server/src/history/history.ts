import { Turns } from "@ambience/basics";
import {
  type Asset,
  type Difference,
  isAssetPath,
  maxAssetBytes,
  type SaveRequest,
  type VersionSummary,
} from "@ambience/studio-api";
import { Assets } from "../project/assets.ts";
import { revisionOf } from "../project/disk.ts";
import type { ProjectFolder } from "../project/folder.ts";
import { maxAssets, maxProjectAssetBytes } from "../project/limits.ts";
import { Refusal } from "../refusal.ts";
import { type HistoryLimits, type Version, VersionStore } from "./version-store.ts";

const defaultLimits: HistoryLimits = { versions: 200, bytes: 256 << 20 };
const spellMillis = 60_000;

interface Occasion {
  name?: string;
  onlyFor?: string;
  atRisk?: string[];
}

function differingPaths(a: Version["files"], b: Version["files"]): string[] {
  return Object.keys({ ...a, ...b })
    .filter((path) => a[path] !== b[path])
    .sort();
}

/** Another program may have filled the folder past its limits. Those in `first` have the first claim. */
function assetsToKeep(assets: Asset[], first: string[]): Asset[] {
  const rank = ({ path }: Asset) => Number(!first.includes(path));
  let bytes = 0;
  return assets
    .filter(({ size }) => size <= maxAssetBytes)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, maxAssets)
    .filter(({ size }) => {
      bytes += size;
      return bytes <= maxProjectAssetBytes;
    });
}

/** Records a project before and after each minute of editing, and before anything is deleted. */
export class History {
  readonly #folder: ProjectFolder;
  readonly #assets: Assets;
  readonly #store: VersionStore;
  readonly #onError: (error: unknown) => void;
  readonly #turns = new Turns();
  #spell: NodeJS.Timeout | undefined;

  constructor(folder: ProjectFolder, onError: (error: unknown) => void, limits = defaultLimits) {
    this.#folder = folder;
    this.#assets = new Assets(folder.root, folder.admitFile);
    this.#store = new VersionStore(folder.root, limits);
    this.#onError = onError;
  }

  /** Never rejects: a history that cannot be kept must not stop a save. */
  async beforeSave({ path, text }: SaveRequest): Promise<void> {
    const beginsSpell = this.#spell === undefined;
    this.#spell ??= setTimeout(() => void this.endSpell(), spellMillis);
    if (beginsSpell || text === null) {
      await this.record({ onlyFor: beginsSpell ? undefined : path }).catch(this.#onError);
    }
  }

  async endSpell(): Promise<void> {
    if (this.#spell === undefined) return;
    clearTimeout(this.#spell);
    this.#spell = undefined;
    await this.record().catch(this.#onError);
  }

  /**
   * Records the saved files, if they differ from the last version or there is a `name`. With
   * `onlyFor`, just that file's being different counts, so deleting a folder makes one version.
   * It refuses if it cannot keep one of the assets that are `atRisk` of being lost.
   */
  record({ name, onlyFor, atRisk = [] }: Occasion = {}): Promise<void> {
    return this.#turns.take(async () => {
      const { files, contents, assets } = await this.#present(atRisk);
      const unkept = assets.find(({ path }) => atRisk.includes(path) && !files[path]);
      if (unkept) {
        const reason = "is too large for the history to keep, so the studio leaves it alone";
        throw new Refusal(413, `${unkept.path} ${reason}.`);
      }
      const last = (await this.#store.versions()).at(-1);
      const changed = differingPaths(last?.files ?? {}, files);
      if (!name && !changed.some((path) => path === (onlyFor ?? path))) return;
      const id = Math.max(Date.now(), (last?.id ?? 0) + 1);
      await this.#store.add({ id, name, files }, contents);
    });
  }

  list(): Promise<VersionSummary[]> {
    return this.#turns.take(async () => {
      const versions = await this.#store.versions();
      const summaries = versions.map(({ id, name, files }, index) => {
        const before = versions[index - 1]?.files ?? files;
        return { id, name, changed: differingPaths(before, files) };
      });
      return summaries.reverse();
    });
  }

  differences(id: number): Promise<Difference[]> {
    return this.#turns.take(async () => {
      const earlier = (await this.#find(id)).files;
      const now = await this.#present();
      const differences: Difference[] = [];
      for (const path of differingPaths(earlier, now.files)) {
        const show = async (hash: string | undefined) => {
          if (hash === undefined || isAssetPath(path)) return hash ?? null;
          return String(now.contents.get(hash) ?? (await this.#store.content(hash)));
        };
        differences.push({
          path,
          earlier: await show(earlier[path]),
          now: await show(now.files[path]),
        });
      }
      return differences;
    });
  }

  async restoreAssets(id: number, paths: string[]): Promise<void> {
    // Read first, since recording may push this very version out.
    const contents = await this.#turns.take(async () => {
      const files = new Map(Object.entries((await this.#find(id)).files));
      const wanted = new Map<string, Buffer | null>();
      for (const path of new Set(paths)) {
        const hash = files.get(path);
        wanted.set(path, hash === undefined ? null : await this.#store.content(hash));
      }
      return wanted;
    });
    await this.record({ atRisk: paths });
    for (const [path, bytes] of contents) await this.#assets.replace(path, bytes);
  }

  async #find(id: number): Promise<Version> {
    const version = (await this.#store.versions()).find((each) => each.id === id);
    if (!version) throw new Refusal(404, "That version is no longer kept.");
    return version;
  }

  async #present(atRisk: string[] = []) {
    const { files, assets } = await this.#folder.read();
    const present = { files: {} as Version["files"], contents: new Map<string, Buffer>() };
    const note = (path: string, content: Buffer) => {
      const hash = revisionOf(content);
      present.files[path] = hash;
      present.contents.set(hash, content);
    };
    for (const { path, text } of files) note(path, Buffer.from(text));
    for (const { path } of assetsToKeep(assets, atRisk)) note(path, await this.#assets.read(path));
    return { ...present, assets };
  }
}
