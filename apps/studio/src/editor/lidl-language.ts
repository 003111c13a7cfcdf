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
      [/\/\/.*/, "comment"],
      [/\/\*/, "comment", "@comment"],
      [/"[^"]*"/, "string"],
      [/(?:namespace|import|struct|union|enum|service)\b/, "keyword"],
      [/(?:bool|[iu](?:8|16|32|64)|f32|f64|string|string_view|vector|span|array|ptr)\b/, "type"],
      [/[A-Za-z]\w*/, "identifier"],
      [/\d+/, "number"],
    ],
    comment: [
      [/\*\//, "comment", "@pop"],
      [/[^*]+|\*/, "comment"],
    ],
  },
};
