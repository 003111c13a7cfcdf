import { useReactFlow } from "@xyflow/react";
import { Maximize, Minus, Plus, TriangleAlert } from "lucide-react";
import { IconButton } from "../controls/IconButton.tsx";
import { useProblems } from "../project/problems.ts";
import { useProject } from "../project/project.ts";
import { showProblem } from "../shell/view.ts";

const legend = { direct: "direct call", ipc: "IPC", network: "over a network" };

export function CanvasNotes({ isEmpty }: { isEmpty: boolean }) {
  const deployment = useProject((state) => state.deployment);
  const isBroken = useProject(({ project }) => !project.manifest);
  const cause = useProblems(({ all }) => all.find(({ file }) => file === deployment));

  return (
    <>
      {isBroken && cause && (
        <div className="canvas-warning" role="status">
          <TriangleAlert size={15} />
          <span>
            {deployment} is broken, so{" "}
            {isEmpty ? "it cannot be drawn" : "this is its last good drawing"}.
          </span>
          <button type="button" className="link" onClick={() => showProblem(cause)}>
            Go to line {cause.start.line}
          </button>
        </div>
      )}
      {isEmpty && !isBroken && (
        <div className="canvas-empty">
          <h2>Start with a node</h2>
          <p className="muted">
            Drag one here from the left, then drop a service on it. {deployment} follows what you
            draw.
          </p>
        </div>
      )}
      {!isEmpty && (
        <ul className="legend" aria-label="Kinds of wire">
          {Object.entries(legend).map(([kind, meaning]) => (
            <li key={kind}>
              <svg width="20" height="4" aria-hidden="true" className={`wire ${kind}`}>
                <path className="stroke" d="M0 2H20" />
              </svg>
              {meaning}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function ZoomButtons({ onShowAll }: { onShowAll: () => void }) {
  const { zoomIn, zoomOut } = useReactFlow();
  return (
    <div className="zoom">
      <IconButton icon={Minus} label="Zoom out" onClick={() => zoomOut()} />
      <IconButton icon={Plus} label="Zoom in" onClick={() => zoomIn()} />
      <IconButton icon={Maximize} label="Show everything" onClick={onShowAll} />
    </div>
  );
}
