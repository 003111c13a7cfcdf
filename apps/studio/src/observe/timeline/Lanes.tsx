import { clamp } from "@ambience/basics";
import { useEffect, useRef } from "react";
import type { Bar } from "./layout.ts";
import { frameTrace, selectRecord, useTimeline } from "./state.ts";
import type { Lane } from "./view.ts";
import { framing, type Window, widthOf } from "./window.ts";

/** In pixels. */
export const rowHeight = 22;
export const nameWidth = 84;
/** About, for a character of a bar's words. */
const letterWidth = 6;
/** A bar this wide keeps its words, though they are cut short. */
const readableWidth = 160;

interface Scale {
  window: Window;
  pixels: number;
}

export const xOf = (micros: number, { window, pixels }: Scale) =>
  ((micros - window.from) / widthOf(window)) * pixels;

interface BarProps {
  bar: Bar;
  scale: Scale;
  isSelected: boolean;
  isDimmed: boolean;
}

function BarButton({ bar, scale, isSelected, isDimmed }: BarProps) {
  const { id, count, text, tone, row } = bar;
  const element = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isSelected) element.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);

  const within = (micros: number) => clamp(xOf(micros, scale), 0, scale.pixels);
  const [left, right] = [within(bar.start), within(bar.end)];
  if (right === left) return null;
  const width = Math.max(right - left - 1, 3);
  const beside = within(bar.roomUntil) - right - 8;
  const isBeside =
    width < Math.min(letterWidth * text.length + 10, readableWidth) && beside > width;
  const hasWords = Math.max(width, beside) > (count > 1 ? 16 : 30);
  const label = count > 1 ? `${count} close together: click to zoom in` : text;
  return (
    <button
      ref={element}
      type="button"
      tabIndex={-1}
      className="timeline-bar"
      style={{ left, width, top: row * rowHeight + 2 }}
      title={label}
      aria-label={label}
      aria-current={isSelected}
      data-tone={tone}
      data-open={bar.isOpen}
      data-dimmed={isDimmed}
      onClick={() =>
        count > 1
          ? useTimeline.setState({ window: framing({ from: bar.start, to: bar.end }) })
          : selectRecord(id)
      }
      onDoubleClick={() => count === 1 && frameTrace(id)}
    >
      {hasWords && (
        <span className={isBeside ? "beside" : ""} style={isBeside ? { maxWidth: beside } : {}}>
          {text}
        </span>
      )}
    </button>
  );
}

interface Props {
  lanes: Lane[];
  scale: Scale;
  selected?: number;
  /** Bars of other traces are dimmed. */
  trace?: number;
}

export function Lanes({ lanes, scale, selected, trace }: Props) {
  return lanes.map(({ name, isNetwork, rows, bars }) => (
    <section
      key={name}
      className="lane"
      aria-label={`Lane of ${name}`}
      data-network={isNetwork}
      style={{ height: rows * rowHeight }}
    >
      <span className="lane-name clipped" title={name}>
        {name}
      </span>
      <div className="lane-track">
        {bars.map((bar) => (
          <BarButton
            key={bar.id}
            bar={bar}
            scale={scale}
            isSelected={bar.id === selected}
            isDimmed={trace !== undefined && bar.trace !== trace}
          />
        ))}
      </div>
    </section>
  ));
}
