import { type Draft, draftOf, sameDraft, spell } from "../../yaml/draft.ts";
import { parseYaml, YamlError } from "../../yaml/parse.ts";
import type { YamlNode } from "../../yaml/tree.ts";
import { EditError } from "../edit-error.ts";
import { Differences, type PrefersBlock } from "./differences.ts";
import { lineBreakOf, Source, type Splice } from "./source.ts";

/** Most edits take one step. Each anchor in a chain of them can take a few more. */
const maxSteps = 50;

/**
 * Changes as little of `text` as it takes to say `wanted`. It reads its own result back, so a text
 * that it cannot handle is refused, never damaged.
 */
export function rewrite(text: string, wanted: Draft, prefersBlock: PrefersBlock): string {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lastBreak = /[\r\n]$/.test(text) ? "" : lineBreakOf(text);
  let source = new Source(text.slice(bom.length) + lastBreak);
  for (let step = 0; step < maxSteps; step++) {
    const root = reread(source.text);
    if (sameDraft(draftOf(root), wanted)) {
      return (
        bom +
        (lastBreak ? source.text.slice(0, source.before(source.text.length, "\r\n")) : source.text)
      );
    }
    const { splices, overrides } = new Differences(source, root, wanted, prefersBlock);
    const next = splices.length > 0 ? splices : overrides;
    if (next.length === 0) break;
    const rescues = rescueAliases(root, next);
    source = new Source(source.spliced(rescues.length > 0 ? rescues : next));
  }
  throw tooUnusual();
}

function reread(text: string): YamlNode {
  try {
    return parseYaml(text);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    if (!error.code.startsWith("too-")) throw tooUnusual();
    throw new EditError(`After this change, ${error.message}.`);
  }
}

function tooUnusual(): EditError {
  return new EditError("The YAML is written in a way that this change cannot keep: edit the text.");
}

/** Writes out each alias whose anchor the splices would delete. */
function rescueAliases(node: YamlNode, splices: Splice[]): Splice[] {
  const { aliasOf: anchored, start, end } = node;
  if (anchored) {
    const isLost = splices.some((cut) => cut.start < anchored.start && anchored.end <= cut.end);
    return isLost ? [{ start, end, text: spell(draftOf(node)) }] : [];
  }
  if (node.kind === "scalar") return [];
  const parts = node.kind === "list" ? node.items : node.own.flatMap((e) => [e.key, e.value]);
  return parts.flatMap((part) => rescueAliases(part, splices));
}
