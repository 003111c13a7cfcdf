// What the file tree does. Texts change in one step of the undo history, and assets on the server.

import { counted, messageOf } from "@ambience/basics";
import { normalizeText } from "@ambience/lidl-lang";
import { EditError, intendedPath } from "@ambience/manifest-model";
import {
  assetTypeOf,
  assetTypes,
  isAssetPath,
  isFilePath,
  isFolderPath,
  maxAssetBytes,
} from "@ambience/studio-api";
import { create } from "zustand";
import { download, pickFiles } from "../controls/transfer.ts";
import { isUnsaved } from "../documents/documents.ts";
import { documents, sync, useProject } from "../project/project.ts";
import { request } from "../server.ts";
import { showTab } from "../shell/panes.ts";
import { ask, closeFile, complain, notify, openFile, useView } from "../shell/view.ts";
import { formatBytes } from "../wording.ts";
import { addAsset, moveAsset } from "./assets.ts";
import { folderAdvice, type Holdings, isTaken, pathsOf, planMove, textAdvice } from "./moves.ts";
import { isWithin } from "./paths.ts";

/** Folders that were made here and may hold nothing yet. The disk gets one with its first file. */
export const useNewFolders = create<{ folders: string[] }>(() => ({ folders: [] }));

export function holdings(): Holdings {
  const { assets, unreadable } = sync.store.getState();
  return {
    files: useProject.getState().files,
    assets: assets.map(({ path }) => path),
    unreadable: unreadable.map(({ file }) => file),
  };
}

const inside = (folder: string, name = "") => (folder ? `${folder}/${name}` : name);

/** Opens it too. Answers why it was not made, if it was not. */
export function createFile(path: string, text = ""): string | undefined {
  if (!isFilePath(path)) return textAdvice;
  if (isTaken(path, pathsOf(holdings()))) return "There is already such a file.";
  documents.edit(`new file ${path}`, [[path, text]]);
  openFile(path, { line: 1, column: 1 });
  return undefined;
}

export function askNewFile(folder = ""): void {
  ask({
    title: "New file",
    about: "An interface, a source file of a service, a scenario or a note.",
    label: "Path",
    placeholder: "interfaces/weather.lidl",
    initial: inside(folder),
    onSubmit: createFile,
  });
}

export function askNewFolder(folder = ""): void {
  ask({
    title: "New folder",
    about: "It is saved with the first file that you put in it.",
    label: "Path",
    placeholder: "docs/drawings",
    initial: inside(folder),
    onSubmit(text) {
      const path = text.replace(/\/$/, "");
      if (!isFolderPath(path)) return folderAdvice;
      if (isTaken(path, pathsOf(holdings()))) return "There is already such a folder.";
      useNewFolders.setState(({ folders }) => ({ folders: [...folders, path] }));
      showTab("Files");
      return undefined;
    },
  });
}

/** Moves a file or a folder, or deletes it if `to` is null. Answers whether assets were among it. */
export async function move(from: string, to: string | null): Promise<boolean> {
  if (from === to) return false;
  const { assets } = planMove(holdings(), from, to);
  const { folders } = useNewFolders.getState();
  if (to !== null && folders.includes(from) && !isFolderPath(to)) throw new EditError(folderAdvice);
  const renamed = (path: string) => {
    if (!isWithin(path, from)) return [path];
    return to === null ? [] : [to + path.slice(from.length)];
  };

  if (assets.length > 0) {
    for (const [path, target] of assets) await moveAsset(path, target);
    await sync.refresh();
  }
  // Only now, since files may have been edited or opened meanwhile.
  const { texts } = planMove(holdings(), from, to);
  const { openFiles, activeFile = "" } = useView.getState();
  documents.edit(`${to === null ? "delete" : "rename"} ${from}`, texts);
  useNewFolders.setState(({ folders }) => ({ folders: folders.flatMap(renamed) }));
  for (const [path] of assets) closeFile(path);
  if (to !== null) {
    const stillOpen = [...new Set(openFiles.flatMap(renamed))];
    useView.setState({ openFiles: stillOpen, activeFile: renamed(activeFile)[0] });
  }
  return assets.length > 0;
}

export function askRename(path: string): void {
  ask({
    title: `Rename ${path}`,
    about: "Give it another folder to move it.",
    label: "Path",
    initial: path,
    verb: "Rename",
    onSubmit: (to) => move(path, to).then(() => undefined),
  });
}

export function remove(path: string): void {
  move(path, null).then(
    (hadAssets) => notify(`Deleted ${path}. ${hadAssets ? "History" : "Undo"} brings it back.`),
    complain,
  );
}

/** Where a file from outside goes, when no folder was chosen for it. */
function placeFor(name: string): string {
  if (assetTypeOf(name)) {
    return `${assetTypeOf(name)?.startsWith("image/") ? "pictures" : "data"}/${name}`;
  }
  const places = ["", "interfaces", "tests", "pictures"].map((folder) => inside(folder, name));
  return places.find((path) => isFilePath(intendedPath(path) ?? path)) ?? name;
}

async function addFile(file: File, path: string): Promise<void> {
  const meant = intendedPath(path);
  if (meant) throw new Error(`under that name it would not be read. Rename it to ${meant}.`);
  if (!isFilePath(path) && !isAssetPath(path)) {
    throw new Error(
      `a project cannot hold ${path}. Pictures and data may be ${[...assetTypes.keys()].join(", ")}.`,
    );
  }
  if (isTaken(path, pathsOf(holdings()))) throw new Error(`there is already a ${path}.`);
  if (file.size > maxAssetBytes) throw new Error(`it is over ${formatBytes(maxAssetBytes)}.`);
  if (isAssetPath(path)) return addAsset(path, file);
  const text = await file.text();
  if (/[\0\uFFFD]/.test(text)) throw new Error("it is not UTF-8 text.");
  documents.edit(`add ${path}`, [[path, normalizeText(text)]]);
}

export async function addFiles(files: File[], folder = ""): Promise<void> {
  const added: string[] = [];
  const refused: string[] = [];
  for (const file of files) {
    const path = folder ? inside(folder, file.name) : placeFor(file.name);
    await addFile(file, path).then(
      () => added.push(path),
      (error) => refused.push(`${file.name} was not added: ${messageOf(error)}`),
    );
  }
  await sync.refresh();
  if (added[0]) openFile(added[0]);
  const others = refused.length > 1 ? ` ${counted(refused.length, "file")} in all were not.` : "";
  if (refused[0]) notify(refused[0] + others);
}

export async function upload(folder = ""): Promise<void> {
  const files = await pickFiles({ accept: "", multiple: true });
  if (files.length > 0) await addFiles(files, folder);
}

export async function exportZip(): Promise<void> {
  try {
    await sync.flush();
    const zip = await (await request("/api/export")).blob();
    const [unsaved] = documents.all().find(([, document]) => isUnsaved(document)) ?? [];
    download(`${useProject.getState().name}.zip`, zip);
    if (unsaved) notify(`The zip lacks your last edits to ${unsaved}, which are not saved.`);
  } catch (error) {
    complain(error);
  }
}
