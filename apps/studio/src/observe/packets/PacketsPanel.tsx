import { useRun } from "../../run/state.ts";
import { formatClock } from "../../wording.ts";
import { useObserverAnswer } from "../asking.ts";
import { FilterBox } from "../Tools.tsx";
import { PacketView } from "./PacketView.tsx";
import { examine, usePackets } from "./state.ts";

function PacketList() {
  const filter = usePackets((state) => state.filter);
  const chosen = usePackets(({ examined }) => examined?.packet.id);
  const packets = useObserverAnswer("packets", filter) ?? [];
  return (
    <div className="observing packet-list">
      <div className="observing-tools">
        <FilterBox
          label="Filter the packets"
          value={filter}
          onChange={(filter) => usePackets.setState({ filter })}
        />
        {chosen === undefined && (
          <span className="caption clipped">Pick one to read it, replay it or flip a bit.</span>
        )}
      </div>
      <div className="scroller">
        {packets.length === 0 && (
          <p className="empty">
            {filter
              ? "No packet matches."
              : "Make a call between two nodes, and its packets show here."}
          </p>
        )}
        <ol aria-label="Packets">
          {packets.map(({ id, micros, from, to, kind, size, lost, call }) => (
            <li key={id}>
              <button
                type="button"
                className="entry"
                aria-pressed={id === chosen}
                onClick={() => examine({ id })}
              >
                <span className="muted">{formatClock(micros)}</span>
                <span className="clipped">
                  {from} → {to}
                </span>
                <span className={lost ? "clipped danger" : "clipped"}>
                  {lost ? `${kind}, lost` : kind}
                </span>
                <span className="more muted">{size} B</span>
                <span className="more muted clipped">{call}</span>
              </button>
            </li>
          ))}
        </ol>
      </div>
    </div>
  );
}

export function PacketsPanel() {
  const isLive = useRun(({ mode }) => mode === "live");
  const plan = useRun(({ cluster }) => cluster?.plan);
  const examined = usePackets((state) => state.examined);
  if (isLive) {
    return <p className="empty">Packets can be read, replayed and altered in the simulator.</p>;
  }
  return (
    <div className="packets-panel">
      <PacketList />
      {examined && plan && <PacketView {...{ examined, plan }} />}
    </div>
  );
}
