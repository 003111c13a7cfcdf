import { Handle, Position } from "@xyflow/react";
import { keyOf, pick, useIsSelected, type Wire } from "../../shell/view.ts";
import { bindingKinds } from "../../wording.ts";
import type { CardNode, SlotWire } from "../flow.ts";
import { metrics, type SlotRow } from "../layout/cards.ts";

/** It sits in the slot's row and not on the wire, so that it can cover nothing. */
function WireLabel({ thing, server, binding }: SlotWire & { thing: Wire }) {
  const words = binding ? bindingKinds[binding.kind] : "broken";
  return (
    <button
      type="button"
      className={`wire-label ${binding?.kind ?? "broken"}`}
      aria-label={`${thing.client}.${thing.slot} calls ${server}: ${words}`}
      aria-pressed={useIsSelected(thing)}
      data-thing={keyOf(thing)}
      title={binding?.path.join(" → ")}
      onClick={(event) => {
        event.stopPropagation();
        pick(thing, event);
      }}
    >
      {words}
    </button>
  );
}

interface SlotProps {
  client: string;
  slot: SlotRow;
  wires: CardNode["data"]["wires"];
}

export function Slot({ client, slot: { name, target, caption, isSpare }, wires }: SlotProps) {
  const thing: Wire = { kind: "wire", client, slot: name };
  const wire = wires[keyOf(thing)];
  return (
    <div className="slot row" style={{ height: metrics.slotRow }}>
      <code className="clipped">{name}</code>
      <span className="caption clipped">{caption}</span>
      {wire && <WireLabel thing={thing} {...wire} />}
      <Handle
        id={keyOf(thing)}
        type="source"
        position={wire?.side === "left" ? Position.Left : Position.Right}
        data-wanting={target === undefined && !isSpare}
        title={`Drag to the service or device that ${client}.${name} should call`}
        onPointerDown={(event) => event.stopPropagation()}
      />
    </div>
  );
}
