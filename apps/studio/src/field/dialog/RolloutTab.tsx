import type { Journal, NodeProgress } from "@ambience/rollout";
import type { RolloutStatus } from "@ambience/studio-api";
import { Problem } from "../../controls/Problem.tsx";
import { useAction } from "../../controls/use-action.ts";
import { withCode } from "../../controls/with-code.tsx";
import { SourceLink } from "../../editor/SourceLink.tsx";
import { closeDialog } from "../../shell/view.ts";
import { formatBytes } from "../../wording.ts";
import { ImageLinks } from "../ImageLinks.tsx";
import { cancelRollout } from "../requests.ts";
import { mayNeedFlashing } from "../standing.ts";
import { isWatched, useField } from "../state.ts";
import { headlineOf, isRunning, progressTitles } from "../wording.ts";
import { Page, Remark, type Tone } from "./parts.tsx";

const tones: Record<Journal["state"], Tone> = {
  "rolling-out": "busy",
  "rolling-back": "warning",
  finished: "good",
  "rolled-back": "error",
};

function NodeLine({ node, state, transfer }: NodeProgress) {
  const isAwaited = state === "working" || state === "settling" || state === "undoing";
  const problem = useField(({ statuses }) => isAwaited && statuses.get(node)?.problem);
  return (
    <li className="row">
      <span className="node clipped">{node}</span>
      <span className="state" data-progress={state}>
        {progressTitles[state]}
      </span>
      {isAwaited && transfer && (
        <>
          <progress aria-label={`Transfer to ${node}`} value={transfer.sent} max={transfer.total} />
          <span className="caption">
            {formatBytes(transfer.sent)} of {formatBytes(transfer.total)}
          </span>
        </>
      )}
      {problem && <span className="muted spacer">{withCode(problem)}</span>}
    </li>
  );
}

function Outcome({ rollout }: { rollout: RolloutStatus }) {
  const { state, failure, stranded } = rollout.progress.journal;
  return (
    <div role="status" aria-label="Rollout">
      <Remark tone={tones[state]}>
        <strong>{headlineOf(rollout)}</strong>
        {failure && failure.kind !== "cancelled" && (
          <p>
            {withCode(failure.source ? failure.reason.replace(/\.$/, "") : failure.reason)}
            {failure.source && <SourceLink {...failure.source} />}
          </p>
        )}
        {stranded.length > 0 && (
          <p>Not back yet: {stranded.join(", ")}. Each goes back as soon as it can be reached.</p>
        )}
      </Remark>
    </div>
  );
}

function BoardsToFlash({ rollout: { to: release, preview } }: { rollout: RolloutStatus }) {
  const statuses = useField((known) => known.statuses);
  const nodes = preview.nodes.filter(({ node, method }) => {
    const status = statuses.get(node);
    return method === "by-hand" && status && mayNeedFlashing(status);
  });
  return nodes.map(({ node }) => (
    <Remark key={node} tone="warning" action={<ImageLinks release={release} node={node} />}>
      Flash {node} by hand, with its image of release {release}.
    </Remark>
  ));
}

function Progress({ rollout }: { rollout: RolloutStatus }) {
  const { preview, progress } = rollout;
  const { state, wave: present } = progress.journal;
  const isAway = useField((known) => !isWatched(known));
  const { act, problem, isBusy } = useAction();
  const footer = (
    <>
      <span className="caption spacer">
        {isRunning(rollout) && "It goes on if you close this dialog, or the tab."}
      </span>
      {state === "rolling-out" && (
        <button
          type="button"
          className="button danger"
          aria-busy={isBusy}
          onClick={() => act(cancelRollout)}
        >
          Cancel and roll back
        </button>
      )}
      {!isRunning(rollout) && (
        <button type="button" className="button primary" onClick={closeDialog}>
          Done
        </button>
      )}
    </>
  );
  return (
    <Page footer={footer}>
      <Outcome rollout={rollout} />
      <Problem text={problem} />
      {isAway && isRunning(rollout) && (
        <Remark tone="warning">
          The hub is away. The rollout goes on once <code>ambience hub</code> or the studio is
          started again.
        </Remark>
      )}
      {state === "finished" && <BoardsToFlash rollout={rollout} />}
      <ol className="waves" aria-label="Waves">
        {progress.waves.map(({ nodes }, wave) => (
          <li key={wave} aria-current={isRunning(rollout) && wave === present && "step"}>
            <p>{preview.waves[wave]?.text}</p>
            <ul>
              {nodes.map((each) => (
                <NodeLine key={each.node} {...each} />
              ))}
            </ul>
          </li>
        ))}
      </ol>
    </Page>
  );
}

export function RolloutTab() {
  const rollout = useField(({ field }) => field.rollout);
  if (!rollout) return <p className="empty">A rollout shows here, wave by wave, once it starts.</p>;
  return <Progress key={rollout.progress.journal.id} rollout={rollout} />;
}
