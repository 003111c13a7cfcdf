import { counted } from "@ambience/basics";
import { type Difference, isAssetPath } from "@ambience/studio-api";
import { diffOf } from "./diff.ts";

const maxLines = 400;
const signs = { same: " ", removed: "−", added: "+", gap: "⋯" };

function Lines({ earlier, now }: Difference) {
  const lines = diffOf(earlier ?? "", now ?? "");
  return (
    <pre className="diff">
      {lines.slice(0, maxLines).map(({ kind, text }, index) => (
        <div key={index} data-kind={kind}>
          <span>{signs[kind]}</span>
          {text}
        </div>
      ))}
      {lines.length > maxLines && (
        <div data-kind="gap">
          <span>{signs.gap}</span>
          {counted(lines.length - maxLines, "more line")}
        </div>
      )}
    </pre>
  );
}

function whatHappened({ earlier, now }: Difference): string {
  if (earlier === null) return "added since";
  return now === null ? "deleted since" : "changed since";
}

/** How one file has changed since a version. */
export function Changes({ difference, onRestore }: { difference: Difference; onRestore(): void }) {
  const { path, earlier } = difference;
  const verb = earlier === null ? "Remove" : "Restore";
  return (
    <section className="changes" aria-label={path}>
      <header className="row">
        <h3 className="clipped">{path}</h3>
        <span className="caption">{whatHappened(difference)}</span>
        <span className="spacer" />
        <button type="button" className="link" aria-label={`${verb} ${path}`} onClick={onRestore}>
          {verb} this file
        </button>
      </header>
      {!isAssetPath(path) && <Lines {...difference} />}
    </section>
  );
}
