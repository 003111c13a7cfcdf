import { counted, sum } from "@ambience/basics";
import { movesTo } from "@ambience/manifest-model";
import {
  type Costs,
  describePlacement,
  formatCost,
  type Measure,
  measures,
  type Ranked,
  type Trial,
  workJoules,
} from "@ambience/wasm-node";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import { isReadOnly, useProject } from "../project/project.ts";
import { LastLogs, ProblemLink } from "../scenarios/Evidence.tsx";
import { formatDuration } from "../wording.ts";
import { applyPlacement } from "./comparing.ts";

export interface Yardsticks {
  /** The costs of the present placement, if it passed. */
  present?: Costs;
  least: Record<Measure, number>;
  most: Record<Measure, number>;
}

function changeFrom(present: number | undefined, cost: number | undefined): string {
  if (!present || cost === undefined) return "";
  const ratio = cost / present;
  if (ratio >= 2) return `×${Number(ratio.toPrecision(2))}`;
  const percent = Math.round(100 * (ratio - 1));
  return percent === 0 ? "" : `${percent > 0 ? "+" : "−"}${Math.abs(percent)}%`;
}

function CostCell({
  measure,
  costs,
  scale,
}: {
  measure: Measure;
  costs: Costs;
  scale: Yardsticks;
}) {
  const cost = costs[measure];
  const [least, most] = [scale.least[measure], scale.most[measure]];
  const text = formatCost(measure, cost);
  // Figures that read the same are equally good.
  const isLeast = text === formatCost(measure, least) && text !== formatCost(measure, most);
  return (
    <td className="cost" data-least={isLeast}>
      <span>{text}</span>{" "}
      <span className="caption">{changeFrom(scale.present?.[measure], cost)}</span>
      <div className="bar" style={{ width: `${most > 0 ? (100 * (cost ?? 0)) / most : 0}%` }} />
    </td>
  );
}

function Facts({ title, facts }: { title: string; facts: [name: string, text: string][] }) {
  if (facts.length === 0) return null;
  return (
    <div>
      <h3 className="caption">{title}</h3>
      <dl>
        {facts.map(([name, text]) => (
          <div key={name} className="row">
            <dt className="clipped">{name}</dt>
            <dd className="muted">{text}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function Breakdown({ trial: { requests, figures, micros, crashes } }: { trial: Trial }) {
  return (
    <>
      <div className="facts">
        <Facts
          title="Requests, and their mean latency"
          facts={[...requests].map(([name, { calls, errors, totalMicros }]) => [
            name,
            `${calls} × ${formatCost("latency", totalMicros / calls)}${errors > 0 ? `, ${counted(errors, "error")}` : ""}`,
          ])}
        />
        <Facts
          title="Bytes sent"
          facts={Object.entries(figures.bytes).map(([name, sent]) => [
            name,
            formatCost("traffic", sent),
          ])}
        />
        <Facts
          title={`Estimates for ${formatDuration(micros)}: work, all energy, real CPU time`}
          facts={figures.energy.map((each) => [
            each.node,
            [
              formatCost("energy", workJoules(each)),
              formatCost("energy", each.joules),
              formatCost("latency", each.load * micros),
            ].join(" · "),
          ])}
        />
      </div>
      <LastLogs label="It passed in spite of these crashes" lines={crashes} />
    </>
  );
}

function Details({ row }: { row: Ranked }) {
  const problem = row.verdict === "passed" ? row.doubt : row.problem;
  return (
    <div className="evidence">
      {problem && (
        <p>
          {row.verdict === "passed" && `${problem.message} `}
          {problem.hint && <span className="muted">Hint: {problem.hint}. </span>}
          <ProblemLink problem={problem} />
        </p>
      )}
      {row.verdict === "passed" && <Breakdown trial={row.trial} />}
      {row.verdict === "failed" && <LastLogs label="The last logs" lines={row.trial.logs} />}
    </div>
  );
}

export function PlacementRows({ row, scale }: { row: Ranked; scale: Yardsticks }) {
  const { placement, costs } = row;
  const [isOpen, setOpen] = useState(false);
  const isCurrent = useProject(({ model }) => movesTo(placement, model.manifest).length === 0);
  const title = describePlacement(placement);
  const requests = row.verdict === "passed" ? [...row.trial.requests.values()] : [];
  const failures = sum(requests.map(({ errors }) => errors));
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <tbody aria-label={title} aria-current={isCurrent}>
      <tr>
        <td className="rank">{row.rank}</td>
        <th scope="row">
          <button
            type="button"
            className="row"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <Chevron size={14} aria-hidden />
            <span className="seats">
              {placement.map((seat) => (
                <span key={seat.instance}>
                  {seat.instance} <span className="muted">in</span> <b>{seat.in}</b>
                </span>
              ))}
              {row.verdict === "passed" && row.doubt && (
                <span className="count warning">real image does not build</span>
              )}
              {failures > 0 && (
                <span className="count warning" title="Their time counts in the latency">
                  {counted(failures, "request")} failed
                </span>
              )}
              {row.verdict === "passed" && row.trial.crashes.length > 0 && (
                <span className="count warning">a group crashed</span>
              )}
            </span>
          </button>
        </th>
        {row.verdict === "passed" ? (
          costs &&
          measures.map((each) => <CostCell key={each} measure={each} {...{ costs, scale }} />)
        ) : (
          <td colSpan={measures.length} className="reason">
            <span className={row.verdict === "failed" ? "count error" : "count direct"}>
              {row.verdict === "failed" ? "fails the scenario" : "infeasible"}
            </span>{" "}
            {row.problem.message}
          </td>
        )}
        <td className="action">
          {isCurrent && <span className="rebuilt">current</span>}
          {!isCurrent && row.verdict !== "infeasible" && !isReadOnly() && (
            <button
              type="button"
              className="button small"
              aria-label={`Apply ${title}`}
              onClick={() => applyPlacement(placement)}
            >
              Apply
            </button>
          )}
        </td>
      </tr>
      {isOpen && (
        <tr>
          <td />
          <td colSpan={measures.length + 2}>
            <Details row={row} />
          </td>
        </tr>
      )}
    </tbody>
  );
}
