import type { NetworkKind, Platform } from "@ambience/manifest-model";
import type { EnergyEstimate } from "@ambience/wasm-node";
import { useRun } from "../run/state.ts";
import { networkTitles } from "../wording.ts";
import { useObserverAnswer } from "./asking.ts";
import { SleepTrade } from "./SleepTrade.tsx";
import { formatEnergy, formatLife, rounded } from "./wording.ts";

const parts = ["idle", "listening", "computing", "sending"] as const;

function figuresOf({ power }: Platform): string {
  const links = Object.entries(power.links).map(
    ([kind, { listening, sending, canSleep }]) =>
      `${networkTitles[kind as NetworkKind]} ${listening} mA listening${canSleep ? " while awake" : ""} and ${sending} mA sending`,
  );
  return [
    `${power.volts} V`,
    `${power.idle} mA idle`,
    `${power.computing} mA more at ${power.mips} million instructions a second`,
    ...links,
    power.batteryMilliampHours ? `a battery of ${power.batteryMilliampHours} mAh` : "mains",
  ].join("; ");
}

function Row({ estimate, platform }: { estimate: EnergyEstimate; platform: Platform }) {
  const isLive = useRun(({ mode }) => mode === "live");
  const { node, joules, milliamps, batteryHours, load } = estimate;
  const life = batteryHours === undefined ? "–" : `about ${formatLife(batteryHours)}`;
  return (
    <tr>
      <th scope="row" title={platform.title}>
        {node}
      </th>
      <td>{platform.power.batteryMilliampHours ? life : <span className="muted">mains</span>}</td>
      <td>{rounded(milliamps)} mA</td>
      <td>{formatEnergy(joules)}</td>
      {parts.map((part) => (
        <td key={part} className="muted">
          {part === "computing" && isLive ? "unknown" : formatEnergy(estimate.parts[part])}
          {part === "computing" && load > 1 && (
            <span className="danger"> (more than the chip can)</span>
          )}
        </td>
      ))}
    </tr>
  );
}

export function EnergyPanel() {
  const isLive = useRun(({ mode }) => mode === "live");
  const plan = useRun(({ cluster }) => cluster?.plan);
  const figures = useObserverAnswer("figures", undefined);
  if (!figures || !plan) {
    return <p className="empty">An estimate of each running node's energy shows here.</p>;
  }
  const { nodes } = plan;
  const platformOf = new Map(nodes.map(({ name, platform }) => [name, platform]));
  const platforms = new Map(nodes.map(({ platform }) => [platform.name, platform]));
  const onMains = ({ node }: EnergyEstimate) =>
    Number(!platformOf.get(node)?.power.batteryMilliampHours);
  return (
    <div className="metrics energy">
      <p className="caption">
        <strong>An estimate, not a measurement.</strong> It multiplies the figures below by what
        each node has done. {isLive && "Live nodes do not report how much they compute."}
      </p>
      <table aria-label="Estimated energy">
        <thead>
          <tr>
            <th>Node</th>
            <th>Battery life</th>
            <th>Mean current</th>
            <th>Energy so far</th>
            {parts.map((part) => (
              <th key={part} className="part-of">
                {part}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {figures.energy
            .toSorted((a, b) => onMains(a) - onMains(b))
            .map((estimate) => {
              const platform = platformOf.get(estimate.node);
              return platform && <Row key={estimate.node} {...{ estimate, platform }} />;
            })}
        </tbody>
      </table>
      {nodes.map((node) => {
        const estimate = figures.energy.find((each) => each.node === node.name);
        const held = figures.held[node.name];
        return estimate && <SleepTrade key={node.name} {...{ plan, node, estimate, held }} />;
      })}
      <details className="caption">
        <summary>The figures</summary>
        {[...platforms.values()].map((platform) => (
          <p key={platform.name}>
            <b>{platform.title}:</b> {figuresOf(platform)}.
          </p>
        ))}
        <p>
          The nRF52840's radio and computing currents are from its specification. The rest are
          assumptions. Devices, and the other parts of a board, are left out.
        </p>
      </details>
    </div>
  );
}
