import type { SourceLine } from "@ambience/wasm-node";
import { showLine } from "../shell/view.ts";

/** It follows the reason for a crash. */
export function SourceLink({ file, line }: SourceLine) {
  return (
    <>
      {" at "}
      <button type="button" className="link" onClick={() => showLine(file, { line, column: 1 })}>
        {file}:{line}
      </button>
    </>
  );
}
