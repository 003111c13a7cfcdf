import { Content, List, Root, Trigger } from "@radix-ui/react-tabs";
import { X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { useSeverityOf } from "../project/problems.ts";
import { sync, useProject } from "../project/project.ts";
import { closeFile, notify, openFile, useView } from "../shell/view.ts";
import { folderOf, nameOf } from "../wording.ts";
import type { CodeEditor } from "./CodeEditor.tsx";
import { handOverCursor, PlainEditor } from "./PlainEditor.tsx";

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
      <Trigger value={path} className="tab" aria-label={path} title={path}>
        {hasNamesake ? `${nameOf(folderOf(path))}/${nameOf(path)}` : nameOf(path)}
      </Trigger>
      {!isPermanent && (
        <button
          type="button"
          className="close"
          aria-label={`Close ${path}`}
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

export function EditorPane() {
  const openFiles = useView((state) => state.openFiles);
  const path = useView((state) => state.activeFile) ?? "";
  const unreadable = useStore(sync.store, (state) =>
    state.unreadable.find(({ file }) => file === path),
  );
  const Editor = useCodeEditor() ?? PlainEditor;
  return (
    <Root className="tabs" value={path} onValueChange={(next) => openFile(next)} asChild>
      <section aria-label="Editor">
        <List className="tab-list">
          {openFiles.map((each) => (
            <FileTab key={each} path={each} />
          ))}
        </List>
        <Content value={path} className="editor" tabIndex={-1}>
          {unreadable ? (
            <div className="empty">
              <p className="danger">{unreadable.message}</p>
              <p>{unreadable.hint}</p>
            </div>
          ) : (
            <Editor path={path} />
          )}
        </Content>
      </section>
    </Root>
  );
}
