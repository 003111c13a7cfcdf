import type { PointerEvent as ReactPointerEvent } from "react";
import type { Point } from "../../project/layout.ts";
import { distance } from "../layout/geometry.ts";

const dragThreshold = 4;

export function pointerOf(event: MouseEvent | TouchEvent): Point {
  const { clientX = 0, clientY = 0 } =
    ("changedTouches" in event ? event.changedTouches[0] : event) ?? {};
  return { x: clientX, y: clientY };
}

interface Follower {
  move(pointer: Point): void;
  /** There is no pointer if the drag was abandoned. */
  end(pointer?: Point): void;
}

/** Follows a press: nothing happens until the pointer moves, and Escape abandons the drag. */
export function followPress(press: ReactPointerEvent, { move, end }: Follower): void {
  if (press.button !== 0) return;
  press.stopPropagation();
  const origin = pointerOf(press.nativeEvent);
  const gesture = new AbortController();
  const listening = { signal: gesture.signal, capture: true };
  let phase: "pressed" | "dragging" | "abandoned" = "pressed";

  const onMove = (event: PointerEvent) => {
    const pointer = pointerOf(event);
    if (phase === "pressed" && distance(origin, pointer) > dragThreshold) phase = "dragging";
    if (phase === "dragging") move(pointer);
  };
  const onKey = ({ key }: KeyboardEvent) => {
    if (key !== "Escape") return;
    if (phase === "dragging") end();
    phase = "abandoned";
  };
  const onRelease = (event: PointerEvent) => {
    gesture.abort();
    if (phase === "pressed") return;
    // Letting go where the drag began is also a click, which was not meant.
    const swallow = (click: Event) => click.stopPropagation();
    addEventListener("click", swallow, true);
    setTimeout(() => removeEventListener("click", swallow, true));
    if (phase === "dragging") end(event.type === "pointerup" ? pointerOf(event) : undefined);
  };

  addEventListener("pointermove", onMove, listening);
  addEventListener("pointerup", onRelease, listening);
  addEventListener("pointercancel", onRelease, listening);
  addEventListener("keydown", onKey, listening);
}
