import { seeds } from "@ambience/manifest-model";
import { FilePlus2 } from "lucide-react";
import { useState } from "react";
import { isReadOnly } from "../../project/project.ts";
import { notify, showDialog } from "../../shell/view.ts";
import { describePause } from "../pause-reason.ts";
import { setSeed } from "../playback.ts";
import { usePlayback } from "../playback-state.ts";
import { useRun } from "../state.ts";
import { PauseOn } from "./PauseOn.tsx";
import { Scrubber } from "./Scrubber.tsx";

/** Says why time stands still, or is not the present. */
function Situation() {
  const text = usePlayback(({ paused, pause, isSeeking, isPast }) => {
    if (isSeeking) return "Replaying from the seed…";
    if (paused && pause) {
      return `${pause.isStep ? "Stepped" : "Paused"}: ${describePause(pause.by)}`;
    }
    return isPast ? "In the past. Whatever you do here replaces what came after." : "";
  });
  return (
    <p className="situation clipped" role="status" aria-label="Simulation" title={text}>
      {text}
    </p>
  );
}

function Seed() {
  const seed = usePlayback((state) => state.seed);
  const [draft, setDraft] = useState<string>();
  const commit = () => {
    const chosen = draft === undefined ? seed : seeds.parse(draft.trim());
    if (chosen === undefined) notify(`A seed is ${seeds.expected}.`);
    else setSeed(chosen);
    setDraft(undefined);
  };
  return (
    <label className="row seed" title="It decides every loss and delay. Changing it restarts.">
      Seed
      <input
        className="input"
        inputMode="numeric"
        value={draft ?? seed}
        onChange={({ target }) => setDraft(target.value)}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === "Enter") commit();
          if (key === "Escape") setDraft(undefined);
        }}
      />
    </label>
  );
}

/** The strip under the canvas. A live cluster has no time to go back in. */
export function PlaybackBar() {
  const isShown = useRun(({ mode, build }) => mode === "simulate" && build.phase !== "idle");
  const hasJournal = usePlayback(({ marks }) => marks.length > 0);
  if (!isShown) return null;
  return (
    <section className="playback-bar" aria-label="Playback">
      <Situation />
      <Scrubber />
      <Seed />
      <PauseOn />
      {!isReadOnly() && (
        <button
          type="button"
          className="button small"
          disabled={!hasJournal}
          onClick={() => showDialog({ kind: "save-scenario" })}
        >
          <FilePlus2 size={13} />
          Save as scenario
        </button>
      )}
    </section>
  );
}
