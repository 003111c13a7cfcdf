// What a node's card says of hardware: which board it is, and whether the tab is connected to it.

import { idOf } from "@ambience/manifest-model";
import type { Plug } from "@ambience/wasm-node";
import { Usb } from "lucide-react";
import { isReadOnly } from "../project/project.ts";
import { isAnothers, venue } from "../project/venue.ts";
import { runBoards } from "../run/control.ts";
import { titleOf } from "../run/serial/advice.ts";
import { choosePort, usePortOf, usePorts } from "../run/serial/ports.ts";
import { useRun } from "../run/state.ts";
import { useFreshnessOf } from "./freshness.ts";
import { useRecordOf } from "./known-boards.ts";

function FreshnessMark({ node }: { node: string }) {
  const freshness = useFreshnessOf(node);
  return (
    freshness && (
      <output className="state" aria-label={`Image on ${node}`} data-state={freshness}>
        {freshness}
      </output>
    )
  );
}

function ConnectButton({ plug, label }: { plug: Plug; label: string }) {
  return (
    <button
      type="button"
      className="button small primary"
      aria-label={`Connect ${titleOf(plug)}`}
      onClick={() => choosePort(plug)}
    >
      {label}
    </button>
  );
}

function LiveBoard({ node }: { node: string }) {
  const isPlugged = useRecordOf(node)?.isPlugged;
  const path = useRun(({ live }) => live?.serverPorts.find((each) => each.node === node)?.path);
  const phase = usePortOf({ node })?.phase;
  return (
    <>
      {venue.isInLab ? (
        <span className="caption spacer">On this computer</span>
      ) : (
        <select
          className="input"
          aria-label={`How ${node} runs`}
          value={isPlugged ? "plugged" : "emulated"}
          onChange={({ target }) => runBoards([node], target.value as "plugged" | "emulated")}
        >
          <option value="emulated">{path ?? "Emulated"}</option>
          <option value="plugged">Plugged in</option>
        </select>
      )}
      {phase === "connected" && <FreshnessMark node={node} />}
      {(phase === "waiting" || phase === "failed") && (
        <ConnectButton plug={{ node }} label="Connect" />
      )}
    </>
  );
}

/** Serial numbers are long, and those of one make of probe begin and end alike. */
const nicknameOf = (serial: string) => idOf(serial).toString(16).padStart(8, "0").slice(0, 4);

function FlashedBoard({ node }: { node: string }) {
  const serial = useRecordOf(node)?.board?.serial;
  const absence = isSecureContext ? "Not flashed from here" : "USB and serial need HTTPS";
  if (isReadOnly()) return <span className="caption">Simulated</span>;
  return (
    <>
      <span className="caption row" title={serial && `Its probe's serial number is ${serial}`}>
        <Usb size={12} aria-hidden />
        {serial === undefined ? absence : `Board ${nicknameOf(serial)}`}
      </span>
      <FreshnessMark node={node} />
    </>
  );
}

export function BoardRow({ node, height }: { node: string; height: number }) {
  const isLive = useRun(({ mode }) => mode === "live");
  return (
    // biome-ignore lint/a11y: it only keeps its controls' clicks from selecting the card
    <div
      className={`board-row ${isLive ? "nodrag nopan" : ""}`}
      style={{ height }}
      onClick={(event) => isLive && event.stopPropagation()}
    >
      {isAnothers(node) ? (
        <span className="caption">At another seat</span>
      ) : isLive ? (
        <LiveBoard node={node} />
      ) : (
        <FlashedBoard node={node} />
      )}
    </div>
  );
}

/** For the tab's own XBee modules, one after the other. */
export function ModuleButton({ node }: { node: string }) {
  const plug = usePorts(
    ({ states }) =>
      [...states.values()].find(
        ({ plug, phase }) => plug.node === node && plug.network && phase !== "connected",
      )?.plug,
  );
  return plug && <ConnectButton plug={plug} label="Connect XBee" />;
}
