/** A `ref` for what may appear out of sight, as at the end of a long list. */
export function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
