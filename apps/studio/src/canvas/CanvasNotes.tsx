import { Maximize, Minus, Plus, TriangleAlert, Workflow } from "lucide-react";
import { useMemo } from "react";
import { IconButton } from "../controls/IconButton.tsx";
import { editManifest } from "../project/actions.ts";
import { missingLinks } from "../project/missing-links.ts";
import { useProblems } from "../project/problems.ts";
import { isReadOnly, useProject } from "../project/project.ts";
import { showProblem } from "../shell/view.ts";
import { arrangeAll } from "./actions/positions.ts";
import { scrollTo } from "./scene.ts";

const legend = { direct: "direct call", ipc: "IPC", network: "over a network" };

/** The first wire that has no route, with the link that would give it one. */
function MissingLinkOffer() {
  const model = useProject((state) => state.model);
  const [first, ...rest] = useMemo(() => missingLinks(model), [model]);
  if (!first) return null;
  const { client, from, server, to, cure } = first;
  const others =
    rest.length > 0 ? `, and ${rest.length} more ${rest.length > 1 ? "have" : "has"} no route` : "";
  return (
    <div className="canvas-warning" role="status" aria-label="Missing link">
      <TriangleAlert size={15} />
      <span>
        {client} on {from} cannot reach {server} on {to}
        {others}.{!cure && " Add a Node.js node to forward between them."}
      </span>
      {cure && !isReadOnly() && (
        <button
          type="button"
          className="button small"
          onClick={() => editManifest(cure.edits, { label: `link ${from} and ${to}` })}
        >
          {cure.title}
        </button>
      )}
    </div>
  );
}

export function CanvasNotes({ isEmpty }: { isEmpty: boolean }) {
  const deployment = useProject((state) => state.deployment);
  const isBroken = useProject(({ project }) => !project.manifest);
  // Other errors also leave wires unbound, and no link would mend those.
  const lacksRoute = useProblems(({ all }) => all.some(({ code }) => code === "no-route"));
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
      {!isBroken && lacksRoute && <MissingLinkOffer />}
      {isEmpty && !isBroken && !isReadOnly() && (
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

export function CanvasTools() {
  return (
    <div className="zoom">
      <IconButton icon={Minus} label="Zoom out" onClick={() => scrollTo("farther")} />
      <IconButton icon={Plus} label="Zoom in" onClick={() => scrollTo("closer")} />
      <IconButton icon={Maximize} label="Show everything" onClick={() => scrollTo("everything")} />
      {!isReadOnly() && (
        <IconButton icon={Workflow} label="Lay out automatically" onClick={arrangeAll} />
      )}
    </div>
  );
}
