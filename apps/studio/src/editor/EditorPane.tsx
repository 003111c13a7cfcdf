import { isAssetPath, isReferencePath } from "@ambience/studio-api";
import { Content, List, Root, Trigger } from "@radix-ui/react-tabs";
import { X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { AssetView } from "../files/AssetView.tsx";
import { PageView } from "../files/PageView.tsx";
import { folderOf, nameOf } from "../files/paths.ts";
import { useSeverityOf } from "../project/problems.ts";
import { isReadOnly, sync, useProject } from "../project/project.ts";
import { closeFile, notify, openFile, useView } from "../shell/view.ts";
import type { CodeEditor } from "./CodeEditor.tsx";
import { ClangdStatus } from "./language/ClangdStatus.tsx";
import { isCheckedCpp } from "./language/cpp.ts";
import { ProcedureOffers } from "./language/ProcedureOffers.tsx";
import { handOverCursor, PlainEditor } from "./PlainEditor.tsx";
import { Places } from "./places/Places.tsx";
import { ReferenceNote, ReferenceView } from "./references/ReferenceView.tsx";

function FileTab({ path }: { path: string }) {
  const isActive = useView(({ activeFile }) => activeFile === path);
  const isPermanent = useProject(({ deployment }) => deployment === path);
  const hasNamesake = useView(({ openFiles }) =>
    openFiles.some((other) => other !== path && nameOf(other) === nameOf(path)),
  );
  const tab = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isActive) tab.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [isActive]);
  return (
    <div className="file-tab" ref={tab} data-problem={useSeverityOf(path)}>
      <Trigger
        value={tabValue(path)}
        onKeyDown={({ key }) => key === "Delete" && !isPermanent && closeFile(path)}
        className="tab"
        aria-label={path}
        title={path}
      >
        {hasNamesake ? `${nameOf(folderOf(path))}/${nameOf(path)}` : nameOf(path)}
      </Trigger>
      {!isPermanent && (
        <button
          type="button"
          className="close"
          // A list of tabs may hold nothing else. For the keyboard, Delete closes a tab.
          aria-hidden
          tabIndex={-1}
          title={`Close ${path}`}
          onClick={() => closeFile(path)}
        >
          <X size={12} />
        </button>
      )}
    </div>
  );
}

/** Monaco is most of the page's code, so it loads once the rest is drawn. */
function useCodeEditor(): typeof CodeEditor | undefined {
  const [loaded, setLoaded] = useState<{ CodeEditor: typeof CodeEditor }>();
  useEffect(() => {
    import("./CodeEditor.tsx").then(
      (module) => {
        handOverCursor();
        setLoaded(module);
      },
      () =>
        notify("The code editor did not load, so files open as plain text. Reload to try again."),
    );
  }, []);
  return loaded?.CodeEditor;
}

function FileView({ path }: { path: string }) {
  const unreadable = useStore(sync.store, (state) =>
    state.unreadable.find(({ file }) => file === path),
  );
  const Editor = useCodeEditor() ?? PlainEditor;
  if (unreadable) {
    return (
      <div className="empty">
        <p className="danger">{unreadable.message}</p>
        <p>{unreadable.hint}</p>
      </div>
    );
  }
  if (isAssetPath(path)) return <AssetView path={path} />;
  const editor = <Editor path={path} />;
  if (isReferencePath(path)) return <ReferenceView path={path} editor={editor} />;
  return path.endsWith(".md") ? <PageView key={path} path={path} editor={editor} /> : editor;
}

/** A tab's value becomes part of an id, which may hold no space. */
const tabValue = encodeURIComponent;

export function EditorPane() {
  const openFiles = useView((state) => state.openFiles);
  const path = useView((state) => state.activeFile) ?? "";
  return (
    <Root
      className="tabs"
      value={tabValue(path)}
      onValueChange={(next) => openFile(decodeURIComponent(next))}
      asChild
    >
      <section aria-label="Editor">
        <List className="tab-list">
          {openFiles.map((each) => (
            <FileTab key={each} path={each} />
          ))}
        </List>
        <Content value={tabValue(path)} className="editor" tabIndex={-1}>
          <FileView path={path} />
        </Content>
        {!isReadOnly() && <ProcedureOffers path={path} />}
        <Places path={path} />
        {isCheckedCpp(path) && !isReadOnly() && <ClangdStatus path={path} />}
        {isReferencePath(path) && <ReferenceNote path={path} />}
      </section>
    </Root>
  );
}
