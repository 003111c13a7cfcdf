import { type Diagnostic, normalizeText, type Position } from "@ambience/lidl-lang";
import { pictureAdvice } from "@ambience/manifest-model";

/** What a file has that its text does not show. */
export interface TextStyle {
  bom: boolean;
  /** That of its first line. */
  lineEnd: string;
}

export type DecodedText = { text: string; style: TextStyle } | { problem: Diagnostic };

const bom = "\uFEFF";
const saveAsUtf8 = "Save it as UTF-8.";

export function decodeText(file: string, bytes: Buffer): DecodedText {
  if (file.endsWith(".pgm") && bytes.toString("latin1", 0, 2) === "P5") {
    return { problem: unreadable(file, "this PGM picture is raw, not plain text", pictureAdvice) };
  }
  if (looksLikeUtf16(bytes)) {
    return { problem: unreadable(file, "this file is UTF-16 text, not UTF-8", saveAsUtf8) };
  }
  const whole = bytes.toString("utf8");
  if (bytes.includes(0)) {
    const message = "this is a binary file, not text: it holds a zero byte";
    const at = positionAfter(whole.slice(0, whole.indexOf("\0")));
    return { problem: unreadable(file, message, "Replace it with a UTF-8 text file.", at) };
  }
  // Decoding replaces what is not UTF-8, so the first byte that does not come back is the bad one.
  const again = Buffer.from(whole);
  if (!again.equals(bytes)) {
    const offset = again.findIndex((byte, index) => byte !== bytes[index]);
    const before = bytes.toString("utf8", 0, offset).replace(/\uFFFD$/, "");
    const message = "this file is not UTF-8: it may be Latin-1 or Windows-1252";
    return { problem: unreadable(file, message, saveAsUtf8, positionAfter(before)) };
  }
  const style = { bom: whole.startsWith(bom), lineEnd: /\r\n?|\n/.exec(whole)?.[0] ?? "\n" };
  return { text: normalizeText(whole), style };
}

export function encodeText(text: string, style?: TextStyle): Buffer {
  const lines = normalizeText(text).replaceAll("\n", style?.lineEnd ?? "\n");
  return Buffer.from(style?.bom ? bom + lines : lines);
}

export function unreadable(
  file: string,
  message: string,
  hint: string,
  at: Position = { line: 1, column: 1 },
): Diagnostic {
  return { file, start: at, end: at, severity: "error", code: "unreadable-file", message, hint };
}

/** By its byte order mark or, without one, by two ASCII letters that each come with a zero. */
function looksLikeUtf16(bytes: Buffer): boolean {
  const start = bytes.toString("hex", 0, 4);
  return /^(fffe|feff|([0-7][1-9a-f]00|[2-7]000){2}|(00[0-7][1-9a-f]|00[2-7]0){2})/.test(start);
}

function positionAfter(text: string): Position {
  const lines = normalizeText(text).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
