// Monaco with just the features and languages that the studio uses, all served from here.

import * as monaco from "monaco-editor/editor";
import EditorWorker from "monaco-editor/editor/editor.worker.js?worker";
import "monaco-editor/features/bracketMatching/register";
import "monaco-editor/features/clipboard/register";
import "monaco-editor/features/codeEditor/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/comment/register";
import "monaco-editor/features/contextmenu/register";
import "monaco-editor/features/find/register";
import "monaco-editor/features/folding/register";
import "monaco-editor/features/gotoError/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/multicursor/register";
import "monaco-editor/features/toggleTabFocusMode/register";
import "monaco-editor/features/wordHighlighter/register";
import "monaco-editor/features/wordOperations/register";
import "monaco-editor/languages/definitions/cpp/register";
import "monaco-editor/languages/definitions/markdown/register";
import "monaco-editor/languages/definitions/yaml/register";
import { lidlConfiguration, lidlTokens } from "./lidl-language.ts";

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

monaco.languages.register({ id: "lidl", extensions: [".lidl"] });
monaco.languages.setMonarchTokensProvider("lidl", lidlTokens);
monaco.languages.setLanguageConfiguration("lidl", lidlConfiguration);

monaco.editor.defineTheme("ambience", {
  base: "vs",
  inherit: true,
  rules: [
    { token: "comment", foreground: "6b7689" },
    { token: "keyword", foreground: "7a4fd3" },
    { token: "type", foreground: "087c9f" },
    { token: "number", foreground: "96570a" },
    { token: "string", foreground: "0f7b4f" },
    { token: "string.yaml", foreground: "1b2230" },
  ],
  colors: {
    "editor.foreground": "#1b2230",
    "editor.lineHighlightBackground": "#1b223008",
    "editor.lineHighlightBorder": "#00000000",
    "editorLineNumber.foreground": "#9aa4b5",
    "editorLineNumber.activeForeground": "#1b2230",
    "scrollbarSlider.background": "#1b22301c",
    "editorBracketHighlight.foreground1": "#5f6b80",
    "editorBracketHighlight.foreground2": "#5f6b80",
    "editorBracketHighlight.foreground3": "#5f6b80",
    "editorIndentGuide.background1": "#eceff3",
  },
});

// Monaco measures letters once, which may be before the font has come.
void document.fonts.load('12px "JetBrains Mono"').then(() => monaco.editor.remeasureFonts());

export { monaco };
