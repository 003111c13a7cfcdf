import { counted } from "@ambience/basics";
import { Rocket } from "lucide-react";
import { useProject } from "../project/project.ts";
import { showDeploying } from "./deploying.ts";
import { isDeployed, likenessIn, useField } from "./state.ts";
import { briefProgress, isRunning } from "./wording.ts";

export function DeployButton() {
  const drawn = useProject(({ model }) => model.manifest.nodes);
  const progress = useField(({ field: { rollout } }) =>
    rollout && isRunning(rollout) ? briefProgress(rollout) : undefined,
  );
  const differing = useField((known) => {
    if (!isDeployed(known)) return 0;
    const nodes = new Set([...drawn.map(({ name }) => name), ...known.statuses.keys()]);
    const verdicts = [...nodes].map((node) => likenessIn(known, node).verdict);
    return verdicts.filter((each) => each === "differs" || each === "not drawn").length;
  });
  const toDo =
    differing > 0 && `The field differs from the drawing in ${counted(differing, "node")}`;
  return (
    <button
      type="button"
      className="button"
      aria-label="Deploy"
      title={progress ? `A rollout is running: ${progress}` : toDo || "Deploy to real machines"}
      onClick={() => showDeploying()}
    >
      <Rocket size={14} aria-hidden />
      Deploy
      {progress && <span className="rebuilt">{progress}</span>}
      {!progress && toDo && <span className="count warning">{differing}</span>}
    </button>
  );
}
