import { type Diagnostic, isError } from "@ambience/lidl-lang";
import { rollsOut, runsOn, type Suite } from "@ambience/manifest-model";
import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleX,
  Play,
} from "lucide-react";
import { IconButton } from "../controls/IconButton.tsx";
import { nameOf } from "../files/paths.ts";
import { useProject } from "../project/project.ts";
import { openFile } from "../shell/view.ts";
import { formatDuration } from "../wording.ts";
import { LastLogs, ProblemLink } from "./Evidence.tsx";
import { useActivity } from "./job.ts";
import { isOutOfDate, type Result, runTests, useTests } from "./tests.ts";

const icons = {
  "not run": Circle,
  waiting: CircleDashed,
  running: CircleDashed,
  passed: CircleCheck,
  failed: CircleX,
  "has errors": CircleAlert,
  "not for this deployment": CircleMinus,
  "live only": CircleMinus,
  "only in ambience test": CircleMinus,
};

type Standing = keyof typeof icons;

function standingOf({ scenario, skipped }: Suite[number], turn: number, result?: Result): Standing {
  if (skipped) return "not for this deployment";
  if (!scenario) return "has errors";
  if (!runsOn(scenario, "sim")) return "live only";
  if (rollsOut(scenario)) return "only in ambience test";
  if (turn >= 0) return turn === 0 ? "running" : "waiting";
  if (!result) return "not run";
  return result.trial.failure ? "failed" : "passed";
}

function Failure({ failure, result }: { failure: Diagnostic; result: Result }) {
  return (
    <>
      <p className="danger">{failure.message}</p>
      <p className="row">
        <ProblemLink problem={failure} />
        <code className="clipped">{result.text.split("\n")[failure.start.line - 1]?.trim()}</code>
      </p>
      <LastLogs label="The last logs" lines={result.trial.logs} />
    </>
  );
}

export function ScenarioRow({ entry }: { entry: Suite[number] }) {
  const { file, scenario, diagnostics } = entry;
  const isBusy = useActivity("tests") !== undefined;
  const turn = useTests(({ queue }) => (isBusy ? queue.indexOf(file) : -1));
  const last = useTests(({ results }) => results.get(file));
  const standing = standingOf(entry, turn, last);
  const result = standing === "passed" || standing === "failed" ? last : undefined;
  const isStale = useProject((state) => result !== undefined && isOutOfDate(result, state));
  const comment = useProject(({ files }) => /^#(.*)/.exec(files.get(file) ?? "")?.[1]);
  const about = scenario?.title ?? comment;
  const error = diagnostics.find(isError);
  const Icon = icons[standing];
  return (
    <li aria-label={file} data-standing={standing} data-stale={isStale}>
      <div className="row">
        <Icon size={15} aria-hidden />
        <button type="button" className="name clipped" onClick={() => openFile(file)}>
          {nameOf(file)}
        </button>
        <span className="muted clipped spacer" title={about}>
          {about}
        </span>
        {isStale && <span className="count warning">out of date</span>}
        <span className="standing">{standing}</span>
        {result && (
          <span className="caption" title="Virtual time, and the simulation's seed">
            {formatDuration(result.trial.micros)}, seed {result.trial.seed}
          </span>
        )}
        <IconButton
          icon={Play}
          label={`Run ${nameOf(file)}`}
          disabled={!scenario || !runsOn(scenario, "sim") || rollsOut(scenario)}
          onClick={() => runTests(file)}
        />
      </div>
      <div className="evidence">
        {error && (
          <p>
            <span className="danger">{error.message}</span> <ProblemLink problem={error} />
          </p>
        )}
        {result?.trial.failure ? (
          <Failure failure={result.trial.failure} result={result} />
        ) : (
          <LastLogs
            label="It passed in spite of these crashes"
            lines={result?.trial.crashes ?? []}
          />
        )}
      </div>
    </li>
  );
}
