import type { Location } from "@ambience/lidl-lang";
import { isReferencePath } from "@ambience/studio-api";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { entryOf } from "../project/entries.ts";
import { isReadOnly, useProject } from "../project/project.ts";
import { soleSelection, useView } from "../shell/view.ts";
import { nameCommands, useEditorAction } from "./commands.ts";
import { cppService } from "./language/cpp.ts";
import { useCursor } from "./language/cursor.ts";
import "./language/in-page-providers.ts";
import { positionOf, registerLanguageService } from "./language/providers.ts";
import { isOutsideChange, modelOf } from "./models.ts";
import { monaco } from "./monaco.ts";

type Editor = monaco.editor.IStandaloneCodeEditor;

const options: monaco.editor.IStandaloneEditorConstructionOptions = {
  model: null,
  theme: "ambience",
  automaticLayout: true,
  fontFamily: '"JetBrains Mono", ui-monospace, monospace',
  fontSize: 12,
  lineHeight: 19,
  tabSize: 2,
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 0,
  padding: { top: 8, bottom: 8 },
  minimap: { enabled: false },
  overviewRulerBorder: false,
  scrollbar: { verticalScrollbarSize: 10, useShadows: false },
  scrollBeyondLastLine: false,
  wordWrap: "on",
  wrappingIndent: "indent",
  fixedOverflowWidgets: true,
  renderLineHighlightOnlyWhenFocus: true,
  hideCursorInOverviewRuler: true,
  wordBasedSuggestions: "off",
  // After a word that is already whole, Enter starts a new line.
  acceptSuggestionOnEnter: "smart",
  gotoLocation: { multipleDefinitions: "goto" },
};

registerLanguageService("cpp", cppService);

const viewStates = new Map<string, monaco.editor.ICodeEditorViewState | null>();

function wholeLines(first: number, last: number, className: string) {
  return { range: new monaco.Range(first, 1, last, 1), options: { isWholeLine: true, className } };
}

/** Tints the lines that the canvas, an undo or another editor changed, until the next change. */
function showOutsideChanges(editor: Editor): void {
  const tint = editor.createDecorationsCollection();
  editor.onDidChangeModelContent(({ changes }) => {
    const model = editor.getModel();
    if (!model || !isOutsideChange()) return tint.clear();
    let shift = 0;
    const spans = changes.toReversed().map(({ rangeOffset, rangeLength, text }) => {
      const start = rangeOffset + shift;
      shift += text.length - rangeLength;
      const lineAt = (offset: number) => model.getPositionAt(offset).lineNumber;
      const first = start + (text.startsWith("\n") ? 1 : 0);
      return wholeLines(
        lineAt(first),
        lineAt(Math.max(first, start + text.length - 1)),
        "changed-line",
      );
    });
    tint.set(spans);
    if (spans[0] && !editor.hasTextFocus()) {
      editor.revealRangeInCenterIfOutsideViewport(spans[0].range);
    }
  });
}

/** A list or an offer that opens under the editor must not cover the line that is being typed. */
function keepCursorInSight(editor: Editor): void {
  let before = editor.getLayoutInfo().height;
  editor.onDidLayoutChange(({ height }) => {
    const position = editor.getPosition();
    const cursor = position && editor.getScrolledVisiblePosition(position);
    const isCovered = cursor && cursor.top < before && cursor.top + cursor.height > height;
    if (isCovered && height < before) editor.revealPosition(position);
    before = height;
  });
}

function offerNameCommands(editor: Editor): void {
  const followCursor = () => {
    const position = editor.getPosition();
    if (position) useCursor.setState(positionOf(position));
  };
  editor.onDidChangeCursorPosition(followCursor);
  editor.onDidChangeModel(followCursor);
  for (const [contextMenuOrder, { title, run }] of nameCommands().entries()) {
    const precondition = "editorLangId == lidl || editorLangId == yaml";
    const place = { contextMenuGroupId: "0_names", contextMenuOrder };
    editor.addAction({ id: title, label: title, precondition, run, ...place });
  }
}

function useSelectedEntry(): Location | undefined {
  const selection = useView(soleSelection);
  return useProject(({ project }) => selection && entryOf(project.manifest, selection)?.location);
}

export function CodeEditor({ path }: { path: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const reveal = useView((state) => state.reveal);
  const { action } = useEditorAction();
  const entry = useSelectedEntry();
  const [first, last] = entry?.file === path ? [entry.start.line, entry.end.line] : [];

  useLayoutEffect(() => {
    if (!frame.current) return;
    const readOnlyMessage = {
      value: isReadOnly()
        ? "This project can only be read. Fork it to get a copy of your own."
        : "This file is not the project's, so it can only be read.",
    };
    const created = monaco.editor.create(frame.current, { ...options, readOnlyMessage });
    showOutsideChanges(created);
    keepCursorInSight(created);
    offerNameCommands(created);
    setEditor(created);
    return () => created.dispose();
  }, []);

  useLayoutEffect(() => {
    if (!editor) return;
    editor.updateOptions({ ariaLabel: path, readOnly: isReadOnly() || isReferencePath(path) });
    // A YAML value is a string to the tokenizer.
    editor.updateOptions({ quickSuggestions: { other: true, strings: /\.ya?ml$/.test(path) } });
    editor.setModel(modelOf(path));
    editor.restoreViewState(viewStates.get(path) ?? null);
    return () => void viewStates.set(path, editor.saveViewState());
  }, [editor, path]);

  useLayoutEffect(() => {
    if (!editor || !reveal) return;
    const position = { lineNumber: reveal.line, column: reveal.column };
    editor.setPosition(position);
    editor.revealPositionInCenterIfOutsideViewport(position);
    editor.focus();
    useView.setState({ reveal: undefined });
  }, [editor, reveal]);

  useEffect(() => {
    if (!editor || !action) return;
    editor.focus();
    editor.trigger("command", action, undefined);
    useEditorAction.setState({ action: undefined });
  }, [editor, action]);

  useLayoutEffect(() => {
    if (!editor || first === undefined || last === undefined) return;
    const bar = editor.createDecorationsCollection([wholeLines(first, last, "selected-line")]);
    if (!editor.hasTextFocus()) editor.revealLinesInCenterIfOutsideViewport(first, last);
    return () => bar.clear();
  }, [editor, first, last]);

  // Monaco puts its context menu beside the editor, where only this class gives it the theme's colours.
  return <div className="code-editor monaco-component" ref={frame} />;
}
