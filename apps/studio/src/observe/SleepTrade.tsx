import { counted } from "@ambience/basics";
import type { Plan, PlannedNode } from "@ambience/manifest-model";
import {
  type EnergyEstimate,
  type HeldTally,
  type SleepChoice,
  sleepChoices,
} from "@ambience/wasm-node";
import { formatDuration } from "../wording.ts";
import { formatLife, formatSleep, rounded } from "./wording.ts";

function Measure({ text, share, tone }: { text: string; share: number; tone: string }) {
  return (
    <td className="barred">
      <span className="share" data-tone={tone} style={{ width: `${Math.max(1, 64 * share)}px` }} />
      {text}
    </td>
  );
}

function Row({ choice, last }: { choice: SleepChoice; last: SleepChoice }) {
  const { sleep, isPresent, meanWaitMicros, longestWaitMicros, batteryHours } = choice;
  return (
    <tr aria-current={isPresent}>
      <th scope="row">
        {sleep ? formatSleep(sleep) : "never sleeps"}
        {isPresent && <span className="muted"> (now)</span>}
      </th>
      <Measure
        text={sleep ? formatDuration(meanWaitMicros) : "none"}
        share={meanWaitMicros / (last.meanWaitMicros || 1)}
        tone="wait"
      />
      <td>{sleep ? formatDuration(longestWaitMicros) : "none"}</td>
      <td>{rounded(100 * choice.awakeShare)}%</td>
      <td>{rounded(choice.milliamps)} mA</td>
      {batteryHours === undefined ? (
        <td className="muted">mains</td>
      ) : (
        <Measure
          text={`about ${formatLife(batteryHours)}`}
          share={batteryHours / (last.batteryHours ?? batteryHours)}
          tone="life"
        />
      )}
    </tr>
  );
}

function heldSoFar(held: HeldTally | undefined): string {
  if (!held) return "No call has been held for it yet.";
  const { delivered, totalMicros, worstMicros, expired } = held;
  const waits = `${formatDuration(totalMicros / delivered)} on average and ${formatDuration(worstMicros)} at most`;
  const served = delivered > 0 ? `${counted(delivered, "call")} waited for it, ${waits}.` : "";
  return `${served} ${expired > 0 ? `${counted(expired, "call")} ran out of time first.` : ""}`;
}

interface Props {
  plan: Plan;
  node: PlannedNode;
  estimate: EnergyEstimate;
  held: HeldTally | undefined;
}

export function SleepTrade({ plan, node, estimate, held }: Props) {
  const choices = sleepChoices(plan, node, estimate);
  const last = choices.at(-1);
  if (!last || estimate.joules === 0) return null;
  return (
    <section className="sleep-trade">
      <p className="caption">
        <strong>The longer {node.name} sleeps, the longer its calls wait.</strong> {heldSoFar(held)}{" "}
        The other rows assume the same traffic.
      </p>
      <table aria-label={`Latency against battery life of ${node.name}`}>
        <thead>
          <tr>
            <th>Awake</th>
            <th className="barred">Mean wait</th>
            <th>Longest wait</th>
            <th>Listening</th>
            <th>Mean current</th>
            <th className="barred">Battery life</th>
          </tr>
        </thead>
        <tbody>
          {choices.map((choice) => (
            <Row key={choice.sleep?.everyMicros ?? 0} {...{ choice, last }} />
          ))}
        </tbody>
      </table>
    </section>
  );
}
