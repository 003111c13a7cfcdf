import type { MouseEvent, PointerEvent } from "react";
import { openSource } from "../../project/actions.ts";
import { isReadOnly } from "../../project/project.ts";
import { FaultButton } from "../../run/faults/FaultButton.tsx";
import { type Entity, pick } from "../../shell/view.ts";
import { startCarrying } from "../dragging/drag.ts";
import type { CardNode } from "../flow.ts";
import { type GroupBox, isNamed, metrics, type ServiceBox } from "../layout/cards.ts";
import { styleOf } from "../layout/geometry.ts";
import { ExportMark, ProblemMark, useBoxState } from "./box.tsx";
import { Slot } from "./Slot.tsx";

type Wires = CardNode["data"]["wires"];

/** Makes a box one that is selected by a click and carried by a drag, apart from its card. */
function carriable(entity: Entity & { kind: "instance" | "group" }) {
  return {
    onClick(event: MouseEvent) {
      event.stopPropagation();
      pick(entity, event);
    },
    onPointerDown: (event: PointerEvent) => startCarrying(event, entity),
  };
}

function Service({ box, wires }: { box: ServiceBox; wires: Wires }) {
  const { name, service, implemented, exportedVia, rect, slots } = box;
  const entity = { kind: "instance", name } as const;
  return (
    <section
      className="service nodrag nopan"
      aria-label={`Service ${name}`}
      style={styleOf(rect)}
      onDoubleClick={() => service && openSource(service)}
      {...carriable(entity)}
      {...useBoxState(entity)}
    >
      <div className="row" style={{ height: metrics.serviceRow }}>
        <button type="button" className="name clipped">
          {name}
        </button>
        <ProblemMark entity={entity} />
        <ExportMark via={exportedVia} />
        <code className="caption clipped">{implemented}</code>
      </div>
      {slots.map((slot) => (
        <Slot key={slot.name} client={name} slot={slot} wires={wires} />
      ))}
    </section>
  );
}

function NamedGroup({ group: { name, style, rect, services } }: { group: GroupBox }) {
  const entity = { kind: "group", name } as const;
  return (
    <section
      className={`group nodrag nopan ${style}`}
      aria-label={`Group ${name}`}
      style={styleOf(rect)}
      {...carriable(entity)}
      {...useBoxState(entity)}
    >
      <div className="row" style={{ height: metrics.groupLabel }}>
        <button type="button" className="clipped">
          {name}
        </button>
        <ProblemMark entity={entity} />
        {style === "kernel" && <span className="caption">in the kernel</span>}
        {services.length > 0 && <FaultButton thing={entity} />}
      </div>
      {services.length === 0 && !isReadOnly() && (
        <p className="caption hint">Drop a service here</p>
      )}
    </section>
  );
}

export function Group({ group, wires }: { group: GroupBox; wires: Wires }) {
  return (
    <>
      {group.style === "own" && (
        <div className="group own" style={styleOf(group.rect)}>
          <div className="row caption" style={{ height: metrics.groupLabel }}>
            a group of its own
            <FaultButton thing={{ kind: "group", name: group.name }} />
          </div>
        </div>
      )}
      {group.style === "imports" && (
        <div className="group imports" style={styleOf(group.rect)}>
          <div className="row caption" style={{ height: metrics.groupLabel }}>
            imported over REST
          </div>
        </div>
      )}
      {isNamed(group) && <NamedGroup group={group} />}
      {group.services.map((box) => (
        <Service key={box.name} box={box} wires={wires} />
      ))}
    </>
  );
}
