import type { ImageSummary } from "@ambience/studio-api";
import { Download, KeyRound } from "lucide-react";
import { addressOf } from "../server.ts";
import { formatBytes, shortHash } from "../wording.ts";
import { canFlash, type FlashState } from "./flash-job.ts";
import { flash, isBusy } from "./flashing.ts";
import { imageFormats } from "./image-formats.ts";
import { platformOf, useRecordOf } from "./known-boards.ts";

interface Props {
  node: string;
  state: FlashState;
}

function Downloads({ node, image }: { node: string; image: ImageSummary }) {
  return imageFormats.map(([extension, suffix]) => (
    <a
      key={extension}
      className="button small"
      href={addressOf(`/api/images/${image.sha256}${suffix}`)}
      download={`${node}.${extension}`}
      aria-label={`Download ${extension.toUpperCase()}`}
    >
      <Download size={12} aria-hidden />
      {extension.toUpperCase()}
    </a>
  ));
}

function Action(props: { label: string; isPrimary?: boolean; onClick(): void }) {
  return (
    <button
      type="button"
      className={`button small ${props.isPrimary ? "primary" : ""}`}
      onClick={({ currentTarget }) => {
        // The button is about to go. Keys would then reach the page behind the dialog.
        currentTarget.closest("dialog")?.focus();
        props.onClick();
      }}
    >
      {props.label}
    </button>
  );
}

function Actions({ node, state: { stage, question } }: Props) {
  const isKnown = useRecordOf(node)?.board !== undefined;
  if (question) {
    return (
      <>
        <Action label="Leave it" onClick={() => question.answer(false)} />
        <Action label={question.verb} isPrimary onClick={() => question.answer(true)} />
      </>
    );
  }
  if (!canFlash(node) && stage !== "failed") return null;
  const again = stage === "flashed" ? "Flash again" : "Retry";
  return (
    <>
      {isKnown && canFlash(node) && (
        <Action label="Another board…" onClick={() => flash([node], "ask")} />
      )}
      <Action
        label={stage === "built" && !isKnown ? "Choose the board…" : again}
        isPrimary={stage !== "flashed"}
        onClick={() => flash([node], "remembered-or-ask")}
      />
    </>
  );
}

export function FlashJob({ node, state }: Props) {
  const { stage, message, command, fraction, image } = state;
  const isWorking = isBusy(state) && stage !== "asking";
  return (
    <section className="flash-job" aria-label={node}>
      <header className="row">
        <h3 className="clipped">{node}</h3>
        <span className="muted clipped spacer">{platformOf(node)?.title}</span>
        {image && (
          <span className="caption" title={`Its image's identity is ${image.identity}`}>
            <code>{shortHash(image.identity)}</code> · {formatBytes(image.flash)}
          </span>
        )}
      </header>
      <div
        role={stage === "failed" || stage === "asking" ? "alert" : "status"}
        className="message"
        data-stage={stage}
      >
        {message}
        {command && <pre>{command}</pre>}
      </div>
      <div className="row actions">
        {isWorking && <progress aria-label={message} value={fraction} />}
        {!isBusy(state) && image && <Downloads node={node} image={image} />}
        {!isWorking && <span className="spacer" />}
        {!isWorking && <Actions node={node} state={state} />}
      </div>
      {image && (
        <p className="caption row">
          <KeyRound size={12} aria-hidden />
          This image holds the keys of {node}. Whoever has the file or the board can act as it.
        </p>
      )}
    </section>
  );
}
