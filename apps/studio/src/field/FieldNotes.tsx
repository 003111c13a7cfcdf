// What the canvas has to say of the field that belongs on no card.

import { counted } from "@ambience/basics";
import { CloudOff, FileDiff, TriangleAlert } from "lucide-react";
import { useShallow } from "zustand/shallow";
import { chooseDeployment, useProject } from "../project/project.ts";
import { showDeploying } from "./deploying.ts";
import { StandingMark } from "./FieldRow.tsx";
import { isDeployed, isWatched, useField } from "./state.ts";

const maxUndrawnShown = 2;

function HubNote() {
  const isAway = useField((known) => !isWatched(known));
  const problem = useField(({ field }) => field.problems[0]);
  if (!isAway && !problem) return null;
  return (
    <li className="warning" title={problem}>
      {isAway ? <CloudOff size={12} aria-hidden /> : <TriangleAlert size={12} aria-hidden />}
      <span className="clipped">
        {isAway ? "The hub is away. The cards show what it last knew." : problem}
      </span>
      {problem && (
        <button type="button" className="link" onClick={() => showDeploying("Hosts")}>
          Details
        </button>
      )}
    </li>
  );
}

function OtherManifestNote() {
  const shown = useProject((state) => state.deployment);
  const deployed = useField(({ field: { releases, current, rollout } }) => {
    return releases.find(({ number }) => number === (current ?? rollout?.to))?.deployment;
  });
  const exists = useProject(({ files }) => files.has(deployed ?? ""));
  if (deployed === undefined || deployed === shown) return null;
  return (
    <li>
      <FileDiff size={12} aria-hidden />
      <span className="clipped">The field runs {deployed}, not this manifest.</span>
      {exists && (
        <button type="button" className="link" onClick={() => chooseDeployment(deployed)}>
          Show it
        </button>
      )}
    </li>
  );
}

function UndrawnNodes() {
  const drawn = useProject(({ model }) => model.manifest.nodes);
  const undrawn = useField(
    useShallow(({ statuses }) => {
      const names = new Set(drawn.map(({ name }) => name));
      return [...statuses.keys()].filter((node) => !names.has(node));
    }),
  );
  if (undrawn.length > maxUndrawnShown) {
    return (
      <li className="undrawn" title={undrawn.join(", ")}>
        {counted(undrawn.length, "node")} are deployed, but not drawn.
        <button type="button" className="link" onClick={() => showDeploying("Changes")}>
          List them
        </button>
      </li>
    );
  }
  return undrawn.map((node) => (
    <li key={node} className="undrawn">
      <span className="clipped">
        <strong>{node}</strong> is deployed, but not drawn.
      </span>
      <StandingMark node={node} />
    </li>
  ));
}

export function FieldNotes() {
  if (!useField(isDeployed)) return null;
  return (
    <ul className="field-notes" aria-label="The field">
      <HubNote />
      <OtherManifestNote />
      <UndrawnNodes />
    </ul>
  );
}
