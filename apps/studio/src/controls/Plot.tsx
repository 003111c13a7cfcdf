import { useEffect, useRef, useState } from "react";
import uPlot from "uplot";

interface PlotSeries {
  name: string;
  /** A variable of styles/base.css, such as "--accent". */
  color: string;
  /** One for each of the plot's `seconds`. Null leaves a gap. */
  values: (number | null)[];
}

interface Props {
  label: string;
  seconds: number[];
  series: PlotSeries[];
  format?: (value: number) => string;
  /** Leaves out the legend and the time axis. */
  compact?: boolean;
  fromZero?: boolean;
  /** Draws lines across the gaps. */
  joined?: boolean;
}

const plainly = (value: number) => String(Number(value.toPrecision(4)));
const font = "10px Inter, system-ui, sans-serif";

/** A canvas cannot read a variable, nor the `light-dark()` in it, so an element resolves it. */
function colorIn(element: HTMLElement, variable: string): () => string {
  return () => {
    element.style.outlineColor = `var(${variable})`;
    return getComputedStyle(element).outlineColor;
  };
}

function optionsOf(frame: HTMLElement, latest: () => Props): uPlot.Options {
  const { series, compact, fromZero, joined } = latest();
  const format = (value: number) => (latest().format ?? plainly)(value);
  const grid = { stroke: colorIn(frame, "--line"), width: 1 };
  const axis = { font, grid, stroke: colorIn(frame, "--muted"), ticks: { show: false }, gap: 4 };
  const fromZeroUp: uPlot.Range.Function = (_, __, max) => [0, max > 0 ? 1.1 * max : 1];
  return {
    width: frame.clientWidth,
    height: frame.clientHeight,
    padding: [6, compact ? 4 : 14, compact ? 6 : 0, 0],
    legend: { show: false },
    cursor: { show: !compact, y: false, drag: { x: false, y: false } },
    scales: { x: { time: false }, y: fromZero ? { range: fromZeroUp } : {} },
    axes: [
      { ...axis, show: !compact, size: 18, values: (_, ticks) => ticks.map((at) => `${at} s`) },
      { ...axis, size: compact ? 34 : 58, space: 24, values: (_, ticks) => ticks.map(format) },
    ],
    series: [
      {},
      ...series.map(({ color }) => ({
        stroke: colorIn(frame, color),
        width: 1.5,
        spanGaps: joined,
        points: { show: true, size: 4, fill: colorIn(frame, color), filter: lonePoints },
      })),
    ],
  };
}

/** A value between two gaps has no line to show it. */
function lonePoints({ data }: uPlot, series: number): number[] {
  const values = Array.from(data[series] ?? []);
  const isLone = (at: number) => values[at - 1] == null && values[at + 1] == null;
  return values.flatMap((value, at) => (value != null && isLone(at) ? at : []));
}

const dataOf = ({ seconds, series }: Props): uPlot.AlignedData => [
  seconds,
  ...series.map(({ values }) => values),
];

/** Lines over time. It fills its parent. The legend has the values under the pointer, or the last. */
export function Plot(props: Props) {
  const { label, series, compact, format = plainly } = props;
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const latest = useRef(props);
  const [pointed, setPointed] = useState<number>();
  const colors = series.map(({ color }) => color).join();

  useEffect(() => {
    latest.current = props;
  });

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const options = optionsOf(element, () => latest.current);
    options.hooks = { setCursor: [({ cursor }) => setPointed(cursor.idx ?? undefined)] };
    const made = new uPlot(options, dataOf(latest.current), element);
    const resizing = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    resizing.observe(element);
    plot.current = made;
    return () => {
      resizing.disconnect();
      made.destroy();
    };
  }, [colors, compact]);

  useEffect(() => plot.current?.setData(dataOf(props)), [props]);

  return (
    <figure className="plot">
      {!compact && (
        <figcaption>
          <strong>{label}</strong>
          {series.map(({ name, color, values }) => {
            const value =
              pointed === undefined ? values.findLast((each) => each !== null) : values[pointed];
            return (
              <span key={name} className="key">
                <i style={{ background: `var(${color})` }} />
                {name} {value != null && <b>{format(value)}</b>}
              </span>
            );
          })}
        </figcaption>
      )}
      <div ref={frame} role="img" aria-label={label} />
    </figure>
  );
}
