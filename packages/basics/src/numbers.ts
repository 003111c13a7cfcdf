export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export const clamp = (value: number, least: number, most: number) =>
  Math.max(least, Math.min(value, most));
