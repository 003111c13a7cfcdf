import type { languages } from "monaco-editor/editor";

export const lidlConfiguration: languages.LanguageConfiguration = {
  comments: { lineComment: "//", blockComment: ["/*", "*/"] },
  brackets: [
    ["{", "}"],
    ["(", ")"],
  ],
};

export const lidlTokens: languages.IMonarchLanguage = {
  tokenizer: {
    root: [
      [/\/\/\/(?!\/).*/, "comment.doc"],
      [/\/\/.*/, "comment"],
      [/\/\*\*(?![*/])/, "comment.doc", "@doc"],
      [/\/\*/, "comment", "@comment"],
      [/"[^"]*"/, "string"],
      [/(?:namespace|import|struct|union|enum|service)\b/, "keyword"],
      [/(?:bool|[iu](?:8|16|32|64)|f32|f64|string|string_view|void)\b/, "type"],
      [/(?:vector|span|array|ptr|optional)(?=\s*<)/, "type"],
      [/[A-Za-z]\w*/, "identifier"],
      [/\d\w*/, "number"],
    ],
    doc: [
      [/\*\//, "comment.doc", "@pop"],
      [/[^*]+|\*/, "comment.doc"],
    ],
    comment: [
      [/\*\//, "comment", "@pop"],
      [/[^*]+|\*/, "comment"],
    ],
  },
};
