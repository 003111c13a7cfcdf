// A plot as SVG: a line through each side's medians, with a bar for each point's range.

import { scaleLinear, scaleLog } from "d3-scale";
import { median } from "./rounds.ts";
import type { Axis, Plot } from "./suite.ts";

const [WIDTH, HEIGHT] = [420, 320];
const [LEFT, RIGHT, TOP, BOTTOM] = [64, WIDTH - 20, 68, HEIGHT - 44];
/** Okabe and Ito's, which stay apart for the colour-blind. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"];
const LONGEST_LOG_AXIS = 7;

const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

function element(name: string, attributes: Record<string, string | number>, text = ""): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => `${key}="${typeof value === "number" ? Number(value.toFixed(1)) : value}"`,
  );
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<${name} ${written.join(" ")}>${escaped}</${name}>`;
}

function scaleOf({ logarithmic }: Axis, values: number[], range: [number, number]) {
  if (!logarithmic) {
    const place = scaleLinear([0, Math.max(...values)], range).nice(5);
    return { place, ticks: place.ticks(5) };
  }
  // Noise can take a small difference to zero or below, which is drawn at the axis.
  const positive = values.filter((value) => value > 0);
  const place = scaleLog([Math.min(...positive), Math.max(...positive)], range)
    .nice()
    .clamp(true);
  const powers = place.ticks().filter((tick) => tick.toExponential().startsWith("1e"));
  const step = Math.ceil(powers.length / LONGEST_LOG_AXIS);
  return { place, ticks: powers.filter((_, index) => index % step === 0) };
}

/** In two columns. */
const legendPlace = (index: number) => ({
  x: LEFT + ((index % 2) * (RIGHT - LEFT)) / 2,
  y: 40 + 15 * Math.floor(index / 2),
});

export function asSvg({ title, lines, ...axes }: Plot): string {
  const all = lines.flatMap(({ points }) => points);
  const x = scaleOf(
    axes.x,
    all.map((point) => point.x),
    [LEFT, RIGHT],
  );
  const y = scaleOf(
    axes.y,
    all.flatMap((point) => point.values),
    [BOTTOM, TOP],
  );
  const centred = { "text-anchor": "middle" };
  const grid = { stroke: "#ddd" };
  const frame = [
    element("rect", { width: WIDTH, height: HEIGHT, fill: "white" }),
    element("text", { x: 8, y: 20, "font-size": 13, "font-weight": "bold" }, title),
    element("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 8, ...centred }, axes.x.label),
    element(
      "text",
      { x: -(TOP + BOTTOM) / 2, y: 16, transform: "rotate(-90)", ...centred },
      axes.y.label,
    ),
    ...x.ticks.flatMap((tick) => [
      element("line", { x1: x.place(tick), x2: x.place(tick), y1: TOP, y2: BOTTOM, ...grid }),
      element("text", { x: x.place(tick), y: BOTTOM + 16, ...centred }, compact.format(tick)),
    ]),
    ...y.ticks.flatMap((tick) => [
      element("line", { x1: LEFT, x2: RIGHT, y1: y.place(tick), y2: y.place(tick), ...grid }),
      element(
        "text",
        { x: LEFT - 6, y: y.place(tick) + 4, "text-anchor": "end" },
        compact.format(tick),
      ),
    ]),
  ];
  const heightOf = (value: number) => y.place(Math.max(value, Number.MIN_VALUE));
  const drawn = lines.flatMap(({ label, points }, index) => {
    const stroke = COLOURS[index % COLOURS.length] ?? "black";
    const middles = points.map((point) => ({
      cx: x.place(point.x),
      cy: heightOf(median(point.values)),
    }));
    const path = middles.map(({ cx, cy }) => `${cx.toFixed(1)},${cy.toFixed(1)}`).join(" ");
    return [
      element("text", { ...legendPlace(index), fill: stroke }, `● ${label}`),
      element("polyline", { points: path, stroke, "stroke-width": 2, fill: "none" }),
      ...middles.map((middle) => element("circle", { ...middle, r: 3, fill: stroke })),
      ...points.map(({ x: at, values }) => {
        const [y1, y2] = [heightOf(Math.min(...values)), heightOf(Math.max(...values))];
        return element("line", { x1: x.place(at), x2: x.place(at), y1, y2, stroke });
      }),
    ];
  });
  const size = `width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}"`;
  const opening = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="11">`;
  return [opening, `<title>${title}</title>`, ...frame, ...drawn, "</svg>\n"].join("\n");
}
