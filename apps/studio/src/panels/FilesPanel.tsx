import { FileText, Plus, Trash2 } from "lucide-react";
import { Fragment } from "react";
import { useStore } from "zustand";
import { IconButton } from "../controls/IconButton.tsx";
import { deleteFile } from "../project/actions.ts";
import { useSeverityOf } from "../project/problems.ts";
import { sync, useProject } from "../project/project.ts";
import { openFile, showDialog, useView } from "../shell/view.ts";
import { folderOf, nameOf } from "../wording.ts";

function File({ path }: { path: string }) {
  const isActive = useView(({ activeFile }) => activeFile === path);
  const canDelete = useProject(({ deployment, files }) => path !== deployment && files.has(path));
  return (
    <div className="file" data-problem={useSeverityOf(path)}>
      <button
        type="button"
        className="palette-item"
        aria-label={path}
        aria-current={isActive}
        title={path}
        onClick={() => openFile(path)}
      >
        <FileText size={14} />
        <span className="clipped">{nameOf(path)}</span>
      </button>
      {canDelete && (
        <IconButton icon={Trash2} label={`Delete ${path}`} onClick={() => deleteFile(path)} />
      )}
    </div>
  );
}

export function FilesPanel() {
  const files = useProject((state) => state.files);
  const unreadable = useStore(sync.store, (state) => state.unreadable);
  const paths = [...new Set([...files.keys(), ...unreadable.map(({ file }) => file)])].sort();
  const folders = [...new Set(paths.map(folderOf))].sort();
  return (
    <nav className="files" aria-label="Files">
      {folders.map((folder) => (
        <Fragment key={folder}>
          {folder && (
            <h2 className="clipped" title={folder}>
              {folder}
            </h2>
          )}
          {paths
            .filter((path) => folderOf(path) === folder)
            .map((path) => (
              <File key={path} path={path} />
            ))}
        </Fragment>
      ))}
      <button
        type="button"
        className="palette-item link"
        onClick={() => showDialog({ kind: "new-file" })}
      >
        <Plus size={14} />
        New file
      </button>
    </nav>
  );
}
