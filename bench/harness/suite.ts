// What a benchmark hands to `npm run bench`, which prints, plots and records it.

/** One quantity, measured once in each round. Its median and its range are reported. */
export interface Figure {
  /** Its name in `--json`. Without one, it is detail: a side of a ratio, say. */
  key?: string;
  label: string;
  /** Left out for a ratio. */
  unit?: string;
  values: number[];
  target?: { atLeast: number } | { atMost: number };
}

export interface Axis {
  label: string;
  logarithmic?: boolean;
}

export interface Plot {
  /** Of its file, without the extension. */
  name: string;
  title: string;
  x: Axis;
  y: Axis;
  lines: { label: string; points: { x: number; values: number[] }[] }[];
}

export interface Findings {
  figures: Figure[];
  plots?: Plot[];
}

/** Installs what it lacks, keeps its files in `scratch`, and throws on any wrong reply. */
export type Suite = (scratch: string) => Promise<Findings>;
