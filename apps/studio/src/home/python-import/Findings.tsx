import { counted } from "@ambience/basics";
import { type Diagnostic, isError } from "@ambience/lidl-lang";
import { CircleX, TriangleAlert } from "lucide-react";

/** What tells that the folders above the deployment's were left out. */
const missingAbove = ["no-ambience-folder", "missing-lidl", "unknown-implementation"];

/** An import's errors, or if it has none, its warnings. */
export function Findings({ diagnostics }: { diagnostics: Diagnostic[] }) {
  const errors = diagnostics.filter(isError);
  const shown = errors.length > 0 ? errors : diagnostics;
  const Icon = errors.length > 0 ? CircleX : TriangleAlert;
  const verdict =
    errors.length > 0
      ? `It cannot be imported: ${counted(errors.length, "error")}.`
      : `It can be imported${shown.length > 0 ? `, with ${counted(shown.length, "warning")}` : ""}.`;
  return (
    <>
      {diagnostics.some(({ code }) => missingAbove.includes(code)) && (
        <p className="left-out">
          Some declarations or lidl files were not included. The original keeps its{" "}
          <code>.ambience</code> folders and its lidl files above the deployment, so choose the top
          folder of the repository.
        </p>
      )}
      <p role="status">{verdict}</p>
      {shown.length > 0 && (
        <ul className="findings" aria-label={errors.length > 0 ? "Errors" : "Warnings"}>
          {shown.map(({ file, start, message, hint }) => (
            <li key={`${file}:${start.line}:${start.column} ${message}`}>
              <Icon size={14} color={`var(--${errors.length > 0 ? "danger" : "warning"})`} />
              <div>
                <p>{message}</p>
                {hint && <p className="muted">{hint}</p>}
                <code className="caption">{`${file}:${start.line}:${start.column}`}</code>
              </div>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
