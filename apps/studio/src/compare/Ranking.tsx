import { movesTo } from "@ambience/manifest-model";
import {
  describePlacement,
  type Measure,
  measures,
  type Ranked,
  rank,
  requestsIn,
} from "@ambience/wasm-node";
import { ArrowUp } from "lucide-react";
import { ChoiceField } from "../controls/fields.tsx";
import { nameOf } from "../files/paths.ts";
import { useProject } from "../project/project.ts";
import { useActivity } from "../scenarios/job.ts";
import { type Findings, isOutOfDate, useCompare } from "./comparing.ts";
import { PlacementRows } from "./PlacementRows.tsx";

const headings: Record<Measure, { title: string; about: string }> = {
  latency: { title: "Latency", about: "The mean time of a request, with the calls that it causes" },
  radio: { title: "Radio bytes", about: "Sent on radio and XBee networks, retries included" },
  traffic: { title: "All bytes", about: "Sent on every network, on every hop" },
  energy: { title: "Energy (estimate)", about: "What computing and sending take from batteries" },
};

function extremes(rows: Ranked[], pick: (...costs: number[]) => number) {
  const of = (measure: Measure) => pick(...rows.flatMap(({ costs }) => costs?.[measure] ?? []));
  return {
    latency: of("latency"),
    radio: of("radio"),
    traffic: of("traffic"),
    energy: of("energy"),
  };
}

function Progress({ findings: { comparison, candidates, total } }: { findings: Findings }) {
  const activity = useActivity("comparison");
  const passed = candidates.filter(({ verdict }) => verdict === "passed").length;
  const tried = candidates.length;
  const ending =
    tried < total ? `Stopped after ${tried} of ${total}` : `${passed} of ${total} pass`;
  return (
    <div className="row spacer">
      {activity && <progress aria-label="Placements tried" value={tried} max={total} />}
      <span role="status" aria-label="Comparison" className="muted clipped">
        {activity
          ? `Placement ${Math.min(tried + 1, total)} of ${total} · ${activity}`
          : `${ending} · ${nameOf(comparison.scenario)}, seed ${comparison.seed}`}
      </span>
    </div>
  );
}

export function Ranking({ findings }: { findings: Findings }) {
  const { by, request } = useCompare();
  const project = useProject();
  const { candidates, comparison, obstacle } = findings;
  const rows = rank(candidates, by, request);
  const present = rows.find((row) => movesTo(row.placement, project.model.manifest).length === 0);
  const scale = {
    present: present?.costs,
    least: extremes(rows, Math.min),
    most: extremes(rows, Math.max),
  };
  return (
    <section className="ranking" aria-label="Ranking">
      <div className="row">
        <Progress findings={findings} />
        {isOutOfDate(findings, project) && <span className="count warning">out of date</span>}
        <div className="fields">
          <ChoiceField
            label="Latency of"
            value={request ?? ""}
            options={[{ value: "", label: "all requests" }, ...requestsIn(candidates)]}
            onChoose={(chosen) => useCompare.setState({ request: chosen || undefined })}
          />
        </div>
      </div>
      {obstacle && (
        <pre role="alert" className="obstacle">
          {obstacle}
        </pre>
      )}
      <div className="placements">
        <table aria-label="Placements">
          <thead>
            <tr>
              <th className="rank">Rank</th>
              <th>Placement</th>
              {measures.map((measure) => (
                <th
                  key={measure}
                  className="cost"
                  aria-sort={measure === by ? "ascending" : undefined}
                >
                  <button
                    type="button"
                    className="row"
                    title={headings[measure].about}
                    onClick={() => useCompare.setState({ by: measure })}
                  >
                    {headings[measure].title}
                    {measure === by && <ArrowUp size={12} aria-hidden />}
                  </button>
                </th>
              ))}
              <td className="action" />
            </tr>
          </thead>
          {rows.map((row) => (
            <PlacementRows key={describePlacement(row.placement)} row={row} scale={scale} />
          ))}
        </table>
      </div>
      <p className="caption">
        Every simulated node computes as fast as a computer, so a board's latency is understated.
        Energy is estimated from each platform's currents: it is what computing and sending take on
        nodes with a battery, or on all if none has one.
        {!comparison.checksFit &&
          " Real images were not built, so one may be too big for its board."}
      </p>
    </section>
  );
}
