import type { Blocker, BuiltPreview } from "@ambience/studio-api";
import { Problem } from "../../controls/Problem.tsx";
import { useAction } from "../../controls/use-action.ts";
import { withCode } from "../../controls/with-code.tsx";
import { ProblemList } from "../../panels/ProblemsPanel.tsx";
import { type DeployTab, deploy, showDeploying, useDeploying } from "../deploying.ts";
import { useField } from "../state.ts";
import { formatPeriod, headlineOf, isRunning } from "../wording.ts";
import { PreviewDetails } from "./PreviewDetails.tsx";
import { Page, Remark } from "./parts.tsx";
import { usePreview } from "./use-preview.ts";

const cures: Partial<Record<Blocker["kind"], DeployTab>> = {
  "no-agent": "Hosts",
  "agent-away": "Hosts",
  "rollout-running": "Rollout",
};

function GoTo({ tab }: { tab: DeployTab }) {
  return (
    <button type="button" className="link" onClick={() => showDeploying(tab)}>
      See the {tab.toLowerCase()}
    </button>
  );
}

/** One that is running, or that failed while nobody looked. */
function LastRollout() {
  const rollout = useField(({ field }) => field.rollout);
  if (!rollout || rollout.progress.journal.state === "finished") return null;
  return (
    <Remark tone={isRunning(rollout) ? "busy" : "plain"} action={<GoTo tab="Rollout" />}>
      {headlineOf(rollout)}
    </Remark>
  );
}

const settlingSeconds = [1, 3, 30, 300];

function Settling() {
  const micros = useDeploying((state) => state.settleMicros);
  return (
    <label className="row muted spacer">
      Roll every node back if one fails within
      <select
        className="input"
        value={micros}
        onChange={({ target }) => useDeploying.setState({ settleMicros: Number(target.value) })}
      >
        {settlingSeconds.map((seconds) => (
          <option key={seconds} value={seconds * 1e6}>
            {formatPeriod(seconds * 1000)}
          </option>
        ))}
      </select>
      of a wave
    </label>
  );
}

function Ready({ built, onRetry }: { built: BuiltPreview; onRetry(): void }) {
  const { id, from, to, deployment, preview, isEmpty, blockers, diagnostics } = built;
  const isGoingBack = useDeploying(({ earlier }) => earlier !== undefined);
  const { act, problem, isBusy } = useAction();
  if (isEmpty) {
    return (
      <Page>
        <Remark tone="good">Nothing to deploy. Release {from} is the same as this.</Remark>
        <LastRollout />
      </Page>
    );
  }
  const isBlocked = blockers.length > 0;
  const footer = (
    <>
      {isBlocked ? <span className="muted spacer">It cannot start yet.</span> : <Settling />}
      {(isBlocked || problem) && (
        <button type="button" className="button" onClick={onRetry}>
          Check again
        </button>
      )}
      <button
        type="button"
        className="button primary"
        disabled={isBlocked}
        aria-busy={isBusy}
        onClick={() => act(() => deploy(id))}
      >
        {isGoingBack ? "Go back to" : "Deploy"} release {to}
      </button>
    </>
  );
  return (
    <Page footer={footer}>
      <h3>
        {from === undefined ? `Release ${to}, the first` : `From release ${from} to release ${to}`}
        <span className="muted"> · {deployment}</span>
      </h3>
      <Problem text={problem} />
      {blockers.map(({ kind, text }) => (
        <Remark key={text} tone="error" action={cures[kind] && <GoTo tab={cures[kind]} />}>
          {withCode(text)}
        </Remark>
      ))}
      <PreviewDetails preview={preview} />
      {diagnostics.length > 0 && <ProblemList problems={diagnostics} />}
      <LastRollout />
    </Page>
  );
}

function Previewing() {
  const [state, retry] = usePreview(useDeploying(({ earlier }) => earlier));
  if (state.type === "preview") return <Ready built={state} onRetry={retry} />;
  if (state.type === "progress") {
    return (
      <div className="empty">
        <progress aria-label="Building the release" value={state.done} max={state.total || 1} />
        {state.message}
      </div>
    );
  }
  const footer = (
    <button type="button" className="button" onClick={retry}>
      Try again
    </button>
  );
  return (
    <Page footer={footer}>
      <div role="alert">
        <Remark tone="error">
          {withCode(state.message ?? "Mend these errors first. Nothing was deployed.")}
        </Remark>
      </div>
      <ProblemList problems={state.diagnostics} />
    </Page>
  );
}

export function ChangesTab() {
  const mustWait = useField(({ field }) => isRunning(field.rollout));
  if (!mustWait) return <Previewing />;
  return (
    <Page>
      <LastRollout />
      <p className="muted">The next one can be previewed once this is over.</p>
    </Page>
  );
}
