// Monaco with just the features and languages that the studio uses, all served from here.

import * as monaco from "monaco-editor/editor";
import EditorWorker from "monaco-editor/editor/editor.worker.js?worker";
// The feature `suggest` leaves this out.
import "monaco-editor/editor/contrib/suggest/browser/suggestController.js";
import "monaco-editor/features/bracketMatching/register";
import "monaco-editor/features/clipboard/register";
import "monaco-editor/features/codeAction/register";
import "monaco-editor/features/codeEditor/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/comment/register";
import "monaco-editor/features/contextmenu/register";
import "monaco-editor/features/find/register";
import "monaco-editor/features/folding/register";
import "monaco-editor/features/gotoError/register";
import "monaco-editor/features/gotoSymbol/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/multicursor/register";
import "monaco-editor/features/parameterHints/register";
import "monaco-editor/features/readOnlyMessage/register";
import "monaco-editor/features/snippet/register";
import "monaco-editor/features/toggleTabFocusMode/register";
import "monaco-editor/features/wordHighlighter/register";
import "monaco-editor/features/wordOperations/register";
import "monaco-editor/languages/definitions/cpp/register";
import "monaco-editor/languages/definitions/markdown/register";
import "monaco-editor/languages/definitions/yaml/register";
import { themeColor, useTheme } from "../shell/theme.ts";
import { lidlConfiguration, lidlTokens } from "./lidl-language.ts";

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

monaco.languages.register({ id: "lidl", extensions: [".lidl"] });
monaco.languages.setMonarchTokensProvider("lidl", lidlTokens);
monaco.languages.setLanguageConfiguration("lidl", lidlConfiguration);

/** Monaco takes only hex, and cannot read the page's variables itself. */
function hexOf(variable: string): string {
  const channels = themeColor(variable).match(/\d+/g)?.slice(0, 3) ?? [];
  return `#${channels.map((each) => Number(each).toString(16).padStart(2, "0")).join("")}`;
}

function paint(): void {
  const [text, muted] = [hexOf("--text"), hexOf("--muted")];
  monaco.editor.defineTheme("ambience", {
    base: useTheme.getState().theme === "dark" ? "vs-dark" : "vs",
    inherit: true,
    rules: [
      { token: "", foreground: text },
      { token: "comment", foreground: muted },
      { token: "comment.doc.lidl", foreground: hexOf("--good") },
      { token: "keyword", foreground: hexOf("--ipc") },
      { token: "type", foreground: hexOf("--network") },
      { token: "number", foreground: hexOf("--warning") },
      { token: "string", foreground: hexOf("--good") },
      { token: "string.yaml", foreground: text },
    ],
    colors: {
      "editor.background": hexOf("--surface"),
      "editor.foreground": text,
      "editor.lineHighlightBackground": `${text}0a`,
      "editor.lineHighlightBorder": "#00000000",
      // A fill would take the words on it below a readable contrast.
      "editor.wordHighlightTextBackground": "#00000000",
      "editor.wordHighlightTextBorder": hexOf("--line-strong"),
      "editorLineNumber.foreground": muted,
      "editorLineNumber.dimmedForeground": muted,
      "editorLineNumber.activeForeground": text,
      "editorWidget.background": hexOf("--raised"),
      "editorWidget.border": hexOf("--line-strong"),
      "editorSuggestWidget.selectedBackground": hexOf("--accent-soft"),
      "editorSuggestWidget.selectedForeground": text,
      "editorSuggestWidget.selectedIconForeground": text,
      "editorSuggestWidget.highlightForeground": hexOf("--accent"),
      "editorSuggestWidget.focusHighlightForeground": hexOf("--accent"),
      "menu.background": hexOf("--raised"),
      "menu.foreground": text,
      "menu.border": hexOf("--line-strong"),
      "scrollbarSlider.background": `${text}1c`,
      "editorBracketHighlight.foreground1": muted,
      "editorBracketHighlight.foreground2": muted,
      "editorBracketHighlight.foreground3": muted,
      "editorIndentGuide.background1": `${text}14`,
    },
  });
  monaco.editor.setTheme("ambience");
}

paint();
useTheme.subscribe(paint);

// Monaco measures letters once, which may be before the font has come.
void document.fonts.load('12px "JetBrains Mono"').then(() => monaco.editor.remeasureFonts());

export { monaco };
