import { FilePlus, FolderPlus, Upload } from "lucide-react";
import { type DragEvent, type KeyboardEvent, useRef, useState } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/shallow";
import { IconButton } from "../controls/IconButton.tsx";
import { ReferenceList } from "../editor/references/ReferenceList.tsx";
import { isReadOnly, sync, useProject } from "../project/project.ts";
import { complain, openFile } from "../shell/view.ts";
import {
  addFiles,
  askNewFile,
  askNewFolder,
  askRename,
  holdings,
  move,
  remove,
  upload,
  useNewFolders,
} from "./actions.ts";
import { FileMenu, type MenuRequest } from "./FileMenu.tsx";
import { FileRow } from "./FileRow.tsx";
import { pathsOf } from "./moves.ts";
import { folderOf, isWithin, nameOf } from "./paths.ts";
import { type Row, rowsOf } from "./tree.ts";

const pathType = "application/x-ambience-path";

function usePaths(): string[] {
  useStore(sync.store, ({ assets }) => assets);
  return useProject(useShallow(() => pathsOf(holdings())));
}

/** Takes files from outside, and rows of the tree itself. */
function useDrops() {
  const [target, setTarget] = useState<string>();
  if (isReadOnly()) return () => ({});
  return (folder: string) => ({
    "data-drop": target === folder || undefined,
    onDragOver(event: DragEvent) {
      event.preventDefault();
      event.stopPropagation();
      setTarget(folder);
    },
    onDragLeave: () => setTarget(undefined),
    onDrop(event: DragEvent) {
      event.preventDefault();
      event.stopPropagation();
      setTarget(undefined);
      const path = event.dataTransfer.getData(pathType);
      if (!path) void addFiles([...event.dataTransfer.files], folder);
      else if (!isWithin(folder, path)) {
        move(path, folder ? `${folder}/${nameOf(path)}` : nameOf(path)).catch(complain);
      }
    },
  });
}

export function FileTree() {
  const tree = useRef<HTMLDivElement>(null);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const [focused, setFocused] = useState<string>();
  const [menu, setMenu] = useState<MenuRequest>();
  const dropsInto = useDrops();
  const rows = rowsOf(usePaths(), useNewFolders().folders, closed);
  const indexOf = (path?: string) => rows.findIndex((row) => row.path === path);
  const tabStop = Math.max(0, indexOf(focused));
  const focus = (index: number) =>
    (tree.current?.children[index] as HTMLElement | undefined)?.focus();

  const activate = ({ path, isFolder }: Row) => {
    if (!isFolder) return openFile(path);
    const next = new Set(closed);
    if (!next.delete(path)) next.add(path);
    setClosed(next);
  };

  const onKey = (event: KeyboardEvent, row: Row, index: number) => {
    const isOpen = row.isFolder && !closed.has(row.path);
    const moves: Record<string, () => void> = {
      ArrowDown: () => focus(index + 1),
      ArrowUp: () => focus(index - 1),
      Home: () => focus(0),
      End: () => focus(rows.length - 1),
      ArrowRight: () => (isOpen ? focus(index + 1) : activate(row)),
      ArrowLeft: () => (isOpen ? activate(row) : focus(indexOf(folderOf(row.path)))),
      Enter: () => activate(row),
    };
    const edits: typeof moves = {
      F2: () => askRename(row.path),
      Delete: () => {
        focus(index > 0 ? index - 1 : rows.length - 1);
        remove(row.path);
      },
    };
    const action = (isReadOnly() ? moves : { ...moves, ...edits })[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };

  return (
    <nav className="files" aria-label="Files" {...dropsInto("")}>
      {!isReadOnly() && (
        <div className="files-tools">
          <IconButton icon={FilePlus} label="New file" onClick={() => askNewFile()} />
          <IconButton icon={FolderPlus} label="New folder" onClick={() => askNewFolder()} />
          <IconButton icon={Upload} label="Upload files" onClick={() => upload()} />
        </div>
      )}
      <div role="tree" aria-label="Files" ref={tree}>
        {rows.map((row, index) => (
          <FileRow
            key={row.path}
            row={row}
            isOpen={!closed.has(row.path)}
            isTabStop={index === tabStop}
            onMenu={setMenu}
            onFocus={() => setFocused(row.path)}
            onClick={() => activate(row)}
            onKeyDown={(event) => onKey(event, row, index)}
            onDragStart={({ dataTransfer }) => dataTransfer.setData(pathType, row.path)}
            {...dropsInto(row.isFolder ? row.path : folderOf(row.path))}
          />
        ))}
      </div>
      {!isReadOnly() && <p className="caption">Drop pictures and other files here.</p>}
      {!isReadOnly() && <ReferenceList />}
      {menu && (
        <FileMenu
          {...menu}
          onClose={() => {
            setMenu(undefined);
            focus(indexOf(menu.row.path));
          }}
        />
      )}
    </nav>
  );
}
