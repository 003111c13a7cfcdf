// Short ways to write a board's pins and devices.

export const list = (names: string) => names.split(" ");

/** Labels that count up from 0, as on an Arduino header. */
export function numbered(prefix: string, pins: string): Record<string, string> {
  return Object.fromEntries(list(pins).map((pin, index) => [`${prefix}${index}`, pin]));
}

export function range(prefix: string, first: number, last: number, digits = 1): string[] {
  const name = (offset: number) => prefix + String(first + offset).padStart(digits, "0");
  return Array.from({ length: last - first + 1 }, (_, offset) => name(offset));
}

export const led = (pin: string, active: "high" | "low") => ({ kind: "led", pin, active }) as const;
export const buttonToGround = (pin: string) => ({ kind: "button", pin }) as const;
/** For a board that has its own pull-down resistor. */
export const buttonToSupply = (pin: string) =>
  ({ kind: "button", pin, active: "high", pull: "none" }) as const;
