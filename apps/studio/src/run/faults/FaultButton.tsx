import { Unplug } from "lucide-react";
import type { CSSProperties, SyntheticEvent } from "react";
import { usePlayback } from "../playback-state.ts";
import { useRun } from "../state.ts";
import { type Breakable, conditionsOf, describe, faultOf, partOf } from "./breakables.ts";
import { openFaultMenu } from "./FaultMenu.tsx";

/** The box around it would take these for a selection or a drag. */
const stopPropagation = (event: SyntheticEvent) => event.stopPropagation();

export function useFault(thing: Breakable) {
  return usePlayback(({ faults }) => faultOf(thing, faults));
}

/** Opens the menu of faults for a thing. While the thing has one, it is a badge that names it. */
export function FaultButton({ thing, style }: { thing: Breakable; style?: CSSProperties }) {
  const fault = useFault(thing);
  const hasCluster = useRun(({ cluster }) => cluster !== undefined);
  const conditions = usePlayback(({ faults }) => {
    const pairs = fault === "degraded" ? conditionsOf(partOf(thing), faults) : [];
    return pairs.map((pair) => pair.join(" ")).join(", ");
  });
  const label = `Faults of ${describe(thing)}`;
  return (
    <button
      type="button"
      className="fault-button nodrag nopan nokey"
      style={style}
      aria-label={fault ? `${label}: ${fault}` : label}
      aria-haspopup="menu"
      title={conditions || label}
      disabled={!hasCluster}
      data-fault={fault}
      onPointerDown={stopPropagation}
      onDoubleClick={stopPropagation}
      onClick={(event) => {
        stopPropagation(event);
        const { left, bottom } = event.currentTarget.getBoundingClientRect();
        openFaultMenu(thing, { x: left, y: bottom });
      }}
    >
      <Unplug size={12} />
      {fault}
    </button>
  );
}
