import { adviceFor, titleOf } from "../run/serial/advice.ts";
import { choosePort, findPorts, usePorts } from "../run/serial/ports.ts";
import type { PortState } from "../run/serial/switchboard.ts";
import { useRun } from "../run/state.ts";
import { Alert } from "../shell/Notices.tsx";
import { FlashButton } from "./FlashButton.tsx";
import { useFreshnessOf } from "./freshness.ts";

function OldImageAlert({ node, identity }: { node: string; identity: string }) {
  const deployed = useRun(({ images }) => images.find((each) => each.node === node)?.identity);
  // A board that is ahead of the cluster needs Apply edits, which the top bar offers.
  if (useFreshnessOf(node) !== "out of date" || identity === deployed) return null;
  return (
    <Alert>
      <span className="spacer">
        <strong>{node}</strong>: The board runs an older image, so calls to it may fail. Flash it.
      </span>
      <FlashButton node={node} />
    </Alert>
  );
}

function FaultAlert({ plug, fault }: Extract<PortState, { phase: "failed" }>) {
  const needsImage = fault.kind === "silent" || fault.kind === "other-node";
  return (
    <Alert>
      <span className="spacer">
        <strong>{titleOf(plug)}</strong>: {adviceFor(plug, fault)}
      </span>
      {needsImage && plug.network === undefined && <FlashButton node={plug.node} />}
      {(needsImage || fault.kind === "refused") && (
        <button type="button" className="button small" onClick={findPorts}>
          Retry
        </button>
      )}
      {fault.kind !== "unsupported" && (
        <button type="button" className="button small" onClick={() => choosePort(plug)}>
          Choose a port…
        </button>
      )}
    </Alert>
  );
}

/** What is wrong with the live cluster's serial ports. Each stays for as long as it is true. */
export function PortAlerts() {
  const states = usePorts((state) => state.states);
  return [...states].map(([key, state]) => {
    if (state.phase === "failed") return <FaultAlert key={key} {...state} />;
    if (state.phase !== "connected" || state.identity === undefined) return null;
    return <OldImageAlert key={key} node={state.plug.node} identity={state.identity} />;
  });
}
