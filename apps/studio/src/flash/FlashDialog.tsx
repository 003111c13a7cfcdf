import { useEffect, useRef } from "react";
import { useWarningOnLeave } from "../controls/use-warning-on-leave.ts";
import { runBoards } from "../run/control.ts";
import { choosePort, usePorts } from "../run/serial/ports.ts";
import { keyOfPlug } from "../run/serial/switchboard.ts";
import { FlashJob } from "./FlashJob.tsx";
import { cancelFlashing, closeFlashing, isBusy, useFlashing } from "./flashing.ts";
import { recordOf } from "./known-boards.ts";

/** A click is good for one chooser. Any other new board is then connected from its card. */
async function connect(nodes: string[]): Promise<void> {
  const node = nodes.find((each) => !recordOf(each)?.port);
  if (node === undefined || (await choosePort({ node }))) runBoards(nodes, "plugged");
}

function Flashing({ title }: { title: string }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const jobs = [...useFlashing((state) => state.jobs)];
  const ports = usePorts((state) => state.states);
  const isWriting = jobs.some(([, { stage }]) => stage === "writing");
  const isWorking = jobs.some(([, state]) => isBusy(state));
  const flashed = jobs.filter(([, { stage }]) => stage === "flashed").map(([node]) => node);
  const isUnconnected = (node: string) => {
    const phase = ports.get(keyOfPlug({ node }))?.phase;
    return phase !== "connected" && phase !== "connecting";
  };
  useEffect(() => dialog.current?.showModal(), []);
  useWarningOnLeave(isWriting);
  const close = () => dialog.current?.close();

  const tally = jobs.length > 1 && `${flashed.length} of ${jobs.length} flashed`;
  return (
    <dialog
      ref={dialog}
      className="dialog flash"
      aria-label={title}
      closedby={isWriting ? "none" : "closerequest"}
      onClose={closeFlashing}
    >
      <h2>{title}</h2>
      <div className="flash-jobs">
        {jobs.map(([node, state]) => (
          <FlashJob key={node} node={node} state={state} />
        ))}
      </div>
      <footer>
        <span className="caption spacer">
          {isWriting ? "Keep this tab open. Writing goes on while it is hidden." : tally}
        </span>
        {/* A write that is stopped leaves something to say about the board. */}
        <button type="button" className="button" onClick={isWriting ? cancelFlashing : close}>
          {isWorking ? "Cancel" : "Close"}
        </button>
        {!isWorking && navigator.serial && flashed.some(isUnconnected) && (
          <button
            type="button"
            className="button primary"
            title="Talk to the board over Web Serial, in a live cluster"
            onClick={() => {
              close();
              void connect(flashed);
            }}
          >
            Connect live
          </button>
        )}
      </footer>
    </dialog>
  );
}

export function FlashDialog() {
  const title = useFlashing((state) => state.title);
  return title === undefined ? null : <Flashing title={title} />;
}
