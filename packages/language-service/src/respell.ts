import type { Diagnostic } from "@ambience/lidl-lang";
import { type Fix, offsetsIn } from "@ambience/lidl-lang/editor";

/** Takes a problem's "did you mean" at its word, in lidl or in YAML. */
export function respelling(text: string, problem: Diagnostic): Fix | undefined {
  const { file, start, end, message, hint = "" } = problem;
  const [said, meant] = /did you mean ['`](.+?)['`]\?/.exec(`${message} ${hint}`) ?? [];
  if (!said || !meant || start.line !== end.line) return undefined;
  // The range may hold more than the wrong word, as `probe.smaple` does. The message quotes it.
  const offsetOf = offsetsIn(text);
  const written = text.slice(offsetOf(start), offsetOf(end));
  const quoted = Array.from(
    message.replace(said, "").matchAll(/['`]([^'`]+)['`]/g),
    (m) => m[1] ?? "",
  );
  for (const wrong of quoted.reverse()) {
    const escaped = wrong.replace(/[^\w\s]/g, "\\$&");
    const place = written.search(new RegExp(`(?<![\\w-])${escaped}(?![\\w-])`));
    if (place < 0 || wrong === meant) continue;
    const from = { ...start, column: start.column + place };
    const at = { file, start: from, end: { ...from, column: from.column + wrong.length } };
    return { title: `Change to \`${meant}\``, edits: [{ at, text: meant }] };
  }
  return undefined;
}
