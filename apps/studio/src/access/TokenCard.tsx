import { explain } from "@ambience/caplets";
import type { TokenStanding } from "@ambience/studio-api";
import { X } from "lucide-react";
import { type MouseEvent, useState } from "react";
import { useCalls } from "../call/calls.ts";
import { bringIntoView } from "../controls/bring-into-view.ts";
import { CopyButton } from "../controls/CopyButton.tsx";
import { IconButton } from "../controls/IconButton.tsx";
import { useAnswer } from "../controls/use-answer.ts";
import { usePlayback } from "../run/playback-state.ts";
import { useRun } from "../run/state.ts";
import { showTab } from "../shell/panes.ts";
import { complain, showDialog } from "../shell/view.ts";
import { authority } from "./authority.ts";
import { forget, type HeldToken, revoke, titleOf, useHeld } from "./held.ts";

function verdictOn({ isGenuine, isRevoked }: TokenStanding, hasExpired: boolean): string {
  if (!isGenuine) return "not of these keys";
  if (isRevoked) return "revoked";
  return hasExpired ? "expired" : "valid";
}

function tryOut({ number, token: { instance, identity } }: HeldToken): void {
  useCalls.setState(
    identity === undefined ? { instance, token: number } : { instance, identity: number },
  );
  showTab("Call");
}

/** A real revocation cannot be taken back, so it asks. A simulation can go back in time. */
function RevokeButton({ held, isLive }: { held: HeldToken; isLive: boolean }) {
  const [isAsking, setAsking] = useState(false);
  const onClick = ({ detail }: MouseEvent) => {
    // The second half of a double click is no answer.
    if (detail > 1) return;
    if (isLive && !isAsking) setAsking(true);
    else revoke(held).catch(complain);
  };
  return (
    <button
      type="button"
      className="button small danger"
      title="It ends this token, and all that were narrowed from it"
      onBlur={() => setAsking(false)}
      onClick={onClick}
    >
      {isAsking ? "Revoke for good?" : "Revoke"}
    </button>
  );
}

export function TokenCard({ held, isLatest }: { held: HeldToken; isLatest: boolean }) {
  const { token, text, number } = held;
  const isLive = useRun(({ mode }) => mode === "live");
  const simulated = usePlayback(({ seed, revoked }) => `${seed} ${revoked}`);
  const revocations = useHeld((state) => state.revocations);
  const { value: standing, problem } = useAnswer(`${isLive} ${simulated} ${revocations}`, () =>
    authority().standingOf(token),
  );
  const { sentences, frames, effective } = explain(token, authority().now());
  const hasExpired = useRun(() => (effective.expires ?? Infinity) <= authority().now());
  const verdict = standing && verdictOn(standing, hasExpired);
  return (
    <li ref={isLatest ? bringIntoView : undefined} className="token" aria-label={`Token ${number}`}>
      <header className="row">
        <h4 className="clipped">{titleOf(held)}</h4>
        <output aria-label="Standing" className="state" data-state={verdict} hidden={!verdict}>
          {verdict}
        </output>
        <span className="spacer" />
        <IconButton
          icon={X}
          label="Forget it, which does not revoke it"
          onClick={() => forget(held)}
        />
      </header>
      <p>{sentences.join(" ")}</p>
      {problem && <p className="danger">{problem}</p>}
      {frames.length > 1 && (
        <ol className="caption" aria-label="Its frames">
          {frames.map(({ revocation, phrases }, index) => (
            <li key={revocation}>
              {index === 0 ? "Minted" : "Narrowed"}: {phrases.join("; ") || "no limits"}
            </li>
          ))}
        </ol>
      )}
      <div className="row">
        <code className="clipped spacer secret">{text}</code>
        <CopyButton label="Copy the token" text={text} />
        {!isLive && (
          <button type="button" className="button small" onClick={() => tryOut(held)}>
            Try
          </button>
        )}
        <button
          type="button"
          className="button small"
          onClick={() => showDialog({ kind: "token", parent: held })}
        >
          Narrow…
        </button>
        {verdict === "valid" && <RevokeButton {...{ held, isLive }} />}
      </div>
    </li>
  );
}
