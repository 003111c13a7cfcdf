// How figures are printed: medians with their range, or as JSON the medians alone.

export type Row = readonly [label: string, values: number[]];

export const median = (values: number[]) =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export function printJson(rows: Row[]) {
  const medians = rows.map(([key, values]) => [key, median(values)]);
  console.log(JSON.stringify(Object.fromEntries(medians)));
}

export function printTable(rows: Row[]) {
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  for (const [label, values] of rows) {
    const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map(
      (value) => Number(value.toPrecision(3)),
    );
    console.log(`${label.padEnd(width)}${middle}  (${least} to ${most})`);
  }
}
