import type { DeviceState } from "@ambience/wasm-node";
import type { SyntheticEvent } from "react";

export interface WidgetProps {
  /** Such as `shed.led`. */
  device: string;
  /** Absent while it is not known. */
  state: DeviceState | undefined;
  /** Only a simulated board's inputs can be worked from here. */
  isWorkable: boolean;
}

const stopPropagation = (event: SyntheticEvent) => event.stopPropagation();

/** Using what has these neither selects nor drags its card, and the canvas leaves it its keys. */
export function ownEvents(className: string) {
  return {
    className: `${className} nodrag nopan nokey`,
    onPointerDown: stopPropagation,
    onClick: stopPropagation,
    onDoubleClick: stopPropagation,
  };
}
