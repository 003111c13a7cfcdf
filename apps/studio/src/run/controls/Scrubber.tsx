import { clamp } from "@ambience/basics";
import { type CSSProperties, useRef, useState } from "react";
import { formatClock } from "../../wording.ts";
import { goTo } from "../playback.ts";
import { usePlayback } from "../playback-state.ts";
import { useRun } from "../state.ts";

/** Each step back is a replay from the start, so a drag asks for one only when it rests. */
const restMillis = 60;
/** What each key does to the time, in hundredths of all that has been played. */
const keySteps: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
};

function Marks({ horizon }: { horizon: number }) {
  const marks = usePlayback((state) => state.marks);
  return (
    <svg className="marks" aria-hidden="true">
      {marks.map(({ micros, type }, index) => (
        <rect
          key={index}
          x={`${(100 * micros) / horizon}%`}
          width="2"
          height="100%"
          data-type={type}
        />
      ))}
    </svg>
  );
}

/** All the time that has been played, with a mark for each thing that the user did. */
export function Scrubber() {
  const horizon = usePlayback(({ horizonMicros }) => horizonMicros);
  const now = useRun(({ micros }) => micros ?? 0);
  const isAtEnd = usePlayback(({ isPast }) => !isPast);
  /** Where the thumb is while the simulation is on its way there. */
  const [wanted, setWanted] = useState<number>();
  const latest = useRef<ReturnType<typeof setTimeout>>(undefined);
  const value = wanted ?? (isAtEnd ? horizon : now);

  const seek = (micros: number) => {
    setWanted(clamp(micros, 0, horizon));
    clearTimeout(latest.current);
    const mine = setTimeout(async () => {
      await goTo(micros);
      if (mine === latest.current) setWanted(undefined);
    }, restMillis);
    latest.current = mine;
  };

  return (
    <div className="scrubber">
      {horizon > 0 && <Marks horizon={horizon} />}
      <input
        type="range"
        aria-label="Go to a time"
        aria-valuetext={`${formatClock(value)} s of ${formatClock(horizon)} s`}
        title="Drag to go back in time"
        style={{ "--played": `${(100 * value) / (horizon || 1)}%` } as CSSProperties}
        min={0}
        max={horizon}
        value={value}
        disabled={horizon === 0}
        onChange={({ target }) => seek(target.valueAsNumber)}
        onKeyDown={(event) => {
          const hundredths = keySteps[event.key];
          if (!hundredths) return;
          event.preventDefault();
          seek(value + (hundredths * horizon) / 100);
        }}
      />
    </div>
  );
}
