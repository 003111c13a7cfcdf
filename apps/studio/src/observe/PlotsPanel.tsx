import { create } from "zustand";
import { Plot } from "../controls/Plot.tsx";
import { useRun } from "../run/state.ts";
import { formatDuration } from "../wording.ts";
import { useObserverAnswer } from "./asking.ts";
import { everything } from "./filter.ts";
import type { PlotsQuery } from "./history.ts";
import { Choice } from "./Tools.tsx";
import { formatRate } from "./wording.ts";

const useChosen = create<PlotsQuery>(() => ({ procedure: everything, network: everything }));

export function PlotsPanel() {
  const chosen = useChosen();
  const isLive = useRun(({ mode }) => mode === "live");
  const plots = useObserverAnswer("plots", chosen);
  if (!plots || plots.procedures.length + plots.networks.length === 0) {
    return <p className="empty">Once calls are made, their latency and traffic show here.</p>;
  }
  const { seconds, latency, traffic } = plots;
  const rate = (name: string, color: string, field: "bytes" | "retriedBytes" | "lostBytes") => {
    return { name, color, values: traffic.map((second) => second?.[field] ?? 0) };
  };
  const worst = latency.map((second) => second?.worstMicros ?? null);
  const mean = latency.map((second) => (second ? second.totalMicros / second.calls : null));
  return (
    <div className="observing">
      <div className="observing-tools">
        <Choice
          label="Procedure to plot"
          all="All procedures"
          names={plots.procedures}
          value={chosen.procedure}
          onChange={(procedure) => useChosen.setState({ procedure })}
        />
        <Choice
          label="Network to plot"
          all="All networks"
          names={plots.networks}
          value={chosen.network}
          onChange={(network) => useChosen.setState({ network })}
        />
        {isLive && <span className="caption clipped">Live, what a link loses cannot be seen.</span>}
      </div>
      <div className="plots">
        <Plot
          label="Latency"
          seconds={seconds}
          series={[
            { name: "worst", color: "--ipc", values: worst },
            { name: "mean", color: "--accent", values: mean },
          ]}
          format={formatDuration}
          joined
          fromZero
        />
        <Plot
          label="Traffic"
          seconds={seconds}
          series={[
            rate("sent", "--network", "bytes"),
            rate("again", "--warning", "retriedBytes"),
            ...(isLive ? [] : [rate("lost", "--danger", "lostBytes")]),
          ]}
          format={formatRate}
          fromZero
        />
      </div>
    </div>
  );
}
