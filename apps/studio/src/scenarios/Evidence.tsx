// What a run of a scenario leaves to be read.

import type { Diagnostic } from "@ambience/lidl-lang";
import type { Trial } from "@ambience/wasm-node";
import { showProblem } from "../shell/view.ts";
import { formatClock } from "../wording.ts";

export function ProblemLink({ problem }: { problem: Diagnostic }) {
  return (
    <button type="button" className="link" onClick={() => showProblem(problem)}>
      {problem.file}:{problem.start.line}
    </button>
  );
}

export function LastLogs({ lines, label }: { lines: Trial["logs"]; label: string }) {
  const textOf = (line: Trial["logs"][number]) =>
    line.type === "log"
      ? `${line.instance}: ${line.text}`
      : `group ${line.group} crashed: ${line.reason}`;
  if (lines.length === 0) return null;
  return (
    <figure className="last-logs">
      <figcaption className="caption">{label}</figcaption>
      <pre>
        {lines
          .map((line) => `${formatClock(line.micros)}  ${line.node}  ${textOf(line)}`)
          .join("\n")}
      </pre>
    </figure>
  );
}
