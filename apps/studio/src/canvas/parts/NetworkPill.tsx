import { Handle, type NodeProps, Position } from "@xyflow/react";
import { FaultButton } from "../../run/faults/FaultButton.tsx";
import type { Entity } from "../../shell/view.ts";
import { networkFacts } from "../../wording.ts";
import { joinHandle, type NetworkNode } from "../flow.ts";
import { ProblemMark, useBoxState } from "./box.tsx";

export function NetworkPill({ data: { network, isLinked } }: NodeProps<NetworkNode>) {
  const { name } = network;
  const entity: Entity = { kind: "network", name };
  const facts = networkFacts(network);
  return (
    <section className="pill" aria-label={`Network ${name}`} {...useBoxState(entity)}>
      <button type="button" className="name clipped">
        {name}
      </button>
      <span className="caption clipped" title={facts}>
        {facts}
      </span>
      <ProblemMark entity={entity} />
      <FaultButton thing={{ kind: "network", name }} />
      <Handle
        id={joinHandle}
        type="source"
        position={Position.Top}
        className="join"
        data-linked={isLinked}
        title={`Drag to a node to join it to ${name}`}
      />
    </section>
  );
}
