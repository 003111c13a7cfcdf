import type { ImageSummary } from "@ambience/studio-api";
import { type SyntheticEvent, useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { type FlashState, isTouchingBoard } from "./flash-job.ts";
import "./flash.css";

interface Props {
  title: string;
  node: string;
  state: FlashState;
  /** Absent where trying again would change nothing. */
  onRetry?: () => void;
  /** Stops a write, which leaves something to say about the board. */
  onStop: () => void;
  onClose: () => void;
}

/** React would pass these on through the portal to the canvas, where Delete removes the node. */
const keepFromCanvas = (event: SyntheticEvent) => event.stopPropagation();

export function FlashDialog({ title, node, state, onRetry, onStop, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const touchingBoard = isTouchingBoard(state);
  const busy = touchingBoard || state.stage === "preparing";
  useEffect(() => dialog.current?.showModal(), []);
  useWarningOnLeave(touchingBoard);

  function retry() {
    // The button is about to go. Keys would then reach the page behind the dialog.
    dialog.current?.focus();
    onRetry?.();
  }

  return createPortal(
    <dialog
      ref={dialog}
      className="dialog flash nokey"
      aria-label={title}
      closedby={touchingBoard ? "none" : "closerequest"}
      onClose={onClose}
      onClick={keepFromCanvas}
      onDoubleClick={keepFromCanvas}
      onContextMenu={keepFromCanvas}
      onKeyDown={keepFromCanvas}
    >
      <h2>{title}</h2>
      <p role={state.stage === "failed" ? "alert" : "status"} className={`message ${state.stage}`}>
        {state.message}
      </p>
      {busy && <progress aria-label={state.message} value={state.fraction} />}
      {!busy && state.image && <Downloads node={node} image={state.image} />}
      <footer>
        <button
          type="button"
          className="button"
          onClick={touchingBoard ? onStop : () => dialog.current?.close()}
        >
          {busy ? "Cancel" : "Close"}
        </button>
        {!busy && onRetry && (
          <button type="button" className="button primary" onClick={retry}>
            {state.stage === "flashed" ? "Flash again" : "Retry"}
          </button>
        )}
      </footer>
    </dialog>,
    document.body,
  );
}

/** By extension, what follows the hash in the image's address. */
const FORMATS = { hex: ".hex", bin: ".bin", elf: "" };
const SHORT_IDENTITY_LENGTH = 12;

function Downloads({ node, image }: { node: string; image: ImageSummary }) {
  return (
    <div className="downloads">
      <span className="muted spacer">
        <code title={`The node announces ${image.identity}`}>
          {image.identity.slice(0, SHORT_IDENTITY_LENGTH)}
        </code>
        {` · ${(image.flash / 1024).toFixed(1)} KiB`}
      </span>
      {Object.entries(FORMATS).map(([extension, suffix]) => (
        <a
          key={extension}
          className="button small"
          href={`/api/images/${image.sha256}${suffix}`}
          download={`${node}.${extension}`}
          aria-label={`Download ${extension.toUpperCase()}`}
        >
          {extension.toUpperCase()}
        </a>
      ))}
    </div>
  );
}

function useWarningOnLeave(active: boolean) {
  useEffect(() => {
    if (!active) return;
    const warn = (event: BeforeUnloadEvent) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [active]);
}
