import { callOf } from "@ambience/wasm-node";
import { type CSSProperties, useEffect, useRef, useState } from "react";
import { useRun } from "../../run/state.ts";
import { formatClock } from "../../wording.ts";
import { useObserverAnswer } from "../asking.ts";
import { Details } from "./Details.tsx";
import { keyHelp, listenForGestures, onTimelineKey } from "./gestures.ts";
import { Lanes, nameWidth, rowHeight, xOf } from "./Lanes.tsx";
import { goBackTo, shownWindow, useTimeline } from "./state.ts";
import { TimelineTools } from "./TimelineTools.tsx";
import { ticksOf, type Window, widthOf } from "./window.ts";

const liveNote = "Live: timed by when reports arrive. Retries show, and losses cannot.";
/** Rows are asked for in blocks of this many, and one more block each way. */
const block = 4;
/** What the words of a tick need, in pixels. */
const tickWidth = 50;

/** The size of the lanes' track, and the rows that are scrolled into view. */
function useTrack() {
  const scroller = useRef<HTMLDivElement>(null);
  const [track, setTrack] = useState({ pixels: 600, rows: { first: 0, count: 0 } });
  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () => {
      const first = block * (Math.floor(element.scrollTop / rowHeight / block) - 1);
      const count = Math.ceil(element.clientHeight / rowHeight) + 3 * block;
      setTrack({ pixels: Math.max(element.clientWidth - nameWidth, 1), rows: { first, count } });
    };
    const leaving = new AbortController();
    const resizing = new ResizeObserver(measure);
    resizing.observe(element);
    element.addEventListener("scroll", measure, { signal: leaving.signal });
    listenForGestures(element, leaving.signal);
    return () => {
      resizing.disconnect();
      leaving.abort();
    };
  }, []);
  return { scroller, ...track };
}

function Axis({ scale, isLive }: { scale: { window: Window; pixels: number }; isLive: boolean }) {
  const { window, pixels } = scale;
  const goToPointer = ({ clientX, currentTarget }: React.MouseEvent) => {
    const x = clientX - currentTarget.getBoundingClientRect().left;
    goBackTo(window.from + (widthOf(window) * x) / pixels);
  };
  // The keyboard's way to the same end is G, on a selected bar.
  return (
    <div
      className="timeline-axis"
      aria-hidden
      title={isLive ? undefined : "Double-click to go to that moment"}
      onDoubleClick={isLive ? undefined : goToPointer}
    >
      {ticksOf(window, pixels).map(({ micros, text }) => (
        <span key={micros} style={{ left: xOf(micros, scale) }}>
          {xOf(micros, scale) < pixels - tickWidth && text}
        </span>
      ))}
    </div>
  );
}

function emptyWords(isRunning: boolean, isFiltered: boolean): string {
  if (!isRunning) return "Calls and their packets show here, once the project runs.";
  return isFiltered ? "Nothing in view matches." : "Nothing happened in this stretch of time.";
}

export function TimelinePanel() {
  const { window: asked, filter, selected } = useTimeline();
  const isLive = useRun(({ mode }) => mode === "live");
  const { scroller, pixels, rows } = useTrack();
  // A view that follows stands still under the pointer, so that a bar can be read and clicked.
  const [held, setHeld] = useState<Window>();
  const window = typeof asked === "string" ? (held ?? asked) : asked;
  const view = useObserverAnswer("timeline", { window, filter, selected, pixels, rows });
  useEffect(() => view && useTimeline.setState({ drawn: view.window }), [view]);

  const scale = {
    window: typeof window === "object" ? window : (view?.window ?? shownWindow()),
    pixels,
  };
  const nowX = view && xOf(view.now, scale);
  const heldNote = view?.heldFrom && `Held from ${formatClock(view.heldFrom)} s on.`;
  const record = view?.selected;
  const isFiltered = filter.text !== "" || filter.troubleOnly;
  const hasCalls = view?.lanes.some(({ bars }) => bars.some(({ tone }) => tone !== "mark"));
  const hint = window === "latest" && !isFiltered && !hasCalls && "Make a call, and it shows here.";
  return (
    <div className="observing" style={{ "--name-width": `${nameWidth}px` } as CSSProperties}>
      <TimelineTools note={isLive ? liveNote : heldNote || hint || undefined} />
      <div className="timeline">
        <div
          ref={scroller}
          className="timeline-lanes"
          role="application"
          aria-label="Timeline"
          aria-description={keyHelp}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys of `keyHelp`.
          tabIndex={0}
          onKeyDown={(event) => {
            setHeld(undefined);
            onTimelineKey(event, record);
          }}
          onPointerEnter={() => hasCalls && setHeld(shownWindow())}
          onPointerLeave={() => setHeld(undefined)}
          onClick={({ currentTarget }) => currentTarget.focus({ preventScroll: true })}
        >
          {view && <Axis scale={scale} isLive={isLive} />}
          <div className="timeline-body">
            {view && nowX !== undefined && nowX < pixels && (
              <div className="timeline-future" style={{ left: nameWidth + Math.max(nowX, 0) }} />
            )}
            {view?.lanes.length ? (
              <Lanes
                {...{ scale, selected }}
                lanes={view.lanes}
                trace={record && callOf(record)?.trace}
              />
            ) : (
              <p className="empty">{emptyWords(view !== undefined, isFiltered)}</p>
            )}
          </div>
        </div>
        {record && <Details record={record} isLive={isLive} />}
      </div>
    </div>
  );
}
