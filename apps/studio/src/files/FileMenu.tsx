import { FilePlus, FolderPlus, Pencil, Trash2, Upload } from "lucide-react";
import { Menu, MenuItem, MenuRule } from "../controls/Menu.tsx";
import { askNewFile, askNewFolder, askRename, remove, upload } from "./actions.ts";
import { folderOf } from "./paths.ts";
import type { Row } from "./tree.ts";

export interface MenuRequest {
  row: Row;
  x: number;
  y: number;
}

/** What can be done with one row of the tree, at a point of the window. */
export function FileMenu({ row, x, y, onClose }: MenuRequest & { onClose(): void }) {
  const { path, isFolder } = row;
  const folder = isFolder ? path : folderOf(path);
  const anchor = (
    <button type="button" className="menu-anchor" aria-label={path} style={{ left: x, top: y }} />
  );
  return (
    <Menu trigger={anchor} open onOpenChange={onClose}>
      <MenuItem icon={FilePlus} label="New file…" onSelect={() => askNewFile(folder)} />
      <MenuItem icon={FolderPlus} label="New folder…" onSelect={() => askNewFolder(folder)} />
      <MenuItem icon={Upload} label="Upload files…" onSelect={() => upload(folder)} />
      <MenuRule />
      <MenuItem icon={Pencil} label="Rename…" hint="F2" onSelect={() => askRename(path)} />
      <MenuItem icon={Trash2} label="Delete" hint="Delete" onSelect={() => remove(path)} />
    </Menu>
  );
}
