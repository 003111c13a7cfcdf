import { forwardersOn, platformNamed } from "@ambience/manifest-model";
import { Handle, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { memo, useEffect } from "react";
import { FieldRow } from "../../field/FieldRow.tsx";
import { BoardRow } from "../../flash/BoardRow.tsx";
import { isReadOnly, useProject } from "../../project/project.ts";
import { isAnothers } from "../../project/venue.ts";
import { FaultButton } from "../../run/faults/FaultButton.tsx";
import { usePlayback } from "../../run/playback-state.ts";
import { usePortOf } from "../../run/serial/ports.ts";
import { useIsOutOfDate, useRun } from "../../run/state.ts";
import type { Entity } from "../../shell/view.ts";
import { isBoard } from "../../wording.ts";
import { useDrag } from "../dragging/drag.ts";
import { type CardNode, joinHandle } from "../flow.ts";
import { metrics, subtitleOf } from "../layout/cards.ts";
import { ProblemMark, useBoxState } from "./box.tsx";
import { CardFooter } from "./CardFooter.tsx";
import { Devices } from "./Devices.tsx";
import { Group } from "./Group.tsx";

function NodeState({ node }: { node: string }) {
  const isOutOfDate = useIsOutOfDate();
  const port = usePortOf({ node })?.phase;
  const paused = usePlayback((state) => state.paused);
  const state = useRun(({ build, running, mode, invitations, peers }) => {
    if (mode === "live" && isAnothers(node)) {
      return peers?.includes(node) ? "running" : "not joined";
    }
    if (invitations?.some((each) => each.node === node && !each.hasJoined)) return "not joined";
    if (port === "waiting" || port === "failed") return "not connected";
    if (port) return port === "connected" ? "running" : port;
    const isUp = running.includes(node);
    if (build.phase === "building" && !(isUp && mode === "live")) return "building";
    if (!isUp) return "stopped";
    if (isOutOfDate) return "out of date";
    return paused ? "paused" : "running";
  });
  return (
    <span className="state" data-state={state}>
      {state}
    </span>
  );
}

function Subtitle({ node, platform }: { node: string; platform: string }) {
  const forwards = useProject(({ model }) =>
    model.bindings.some(
      (binding) => binding.path.length > 3 && forwardersOn(binding.path).includes(node),
    ),
  );
  const wakesEvery = useProject(
    ({ model }) => model.manifest.nodes.find(({ name }) => name === node)?.sleep?.every,
  );
  const text = subtitleOf(platform, forwards, wakesEvery);
  return <span title={text}>{text}</span>;
}

const Contents = memo(
  function Contents({ id, data: { card, wires, isLinked } }: Pick<CardNode, "id" | "data">) {
    const { name, platform, groups, devices } = card;
    const entity: Entity = { kind: "node", name };
    const state = useBoxState(entity);
    const takesService = useDrag(
      ({ proposal }) => proposal?.edits.some((edit) => "in" in edit && edit.in === name) ?? false,
    );

    // This renders only when the card has changed, and its handles may have moved with it.
    const updateHandles = useUpdateNodeInternals();
    useEffect(() => updateHandles(id));

    return (
      <section className="card" aria-label={platform ? `Node ${name}` : name} {...state}>
        <header style={{ height: metrics.header }}>
          <div className="row">
            <button type="button" className="name clipped">
              {name}
            </button>
            <ProblemMark entity={entity} />
            {platform && <NodeState node={name} />}
            {platform && <FaultButton thing={{ kind: "node", name }} />}
          </div>
          <div className="caption clipped">
            {platform ? <Subtitle node={name} platform={platform} /> : "Drag these onto a node"}
          </div>
        </header>
        {groups.map((group) => (
          <Group key={`${group.style} ${group.name}`} group={group} wires={wires} />
        ))}
        {devices && <Devices {...devices} />}
        {groups.length === 0 && (
          <p className="vacancy" style={{ height: metrics.emptyRow }}>
            {isReadOnly() ? "No services" : "Drop a service here"}
          </p>
        )}
        {isBoard(platformNamed(platform)) && <BoardRow node={name} height={metrics.boardRow} />}
        <footer style={{ height: metrics.footer }}>
          {takesService ? (
            <p className="drop-zone">Drop for a group of its own</p>
          ) : (
            <CardFooter node={name} platform={platformNamed(platform)} />
          )}
        </footer>
        {card.hasFieldRow && <FieldRow node={name} height={metrics.fieldRow} />}
        <Handle
          id={joinHandle}
          type="source"
          position={Position.Bottom}
          className="join"
          data-linked={isLinked}
          isConnectableStart={platform !== undefined}
          title={`Drag to a network to join ${name} to it`}
        />
      </section>
    );
  },
  // Every edit draws all cards anew, and few of them differ.
  (before, after) => before.data === after.data || JSON.stringify(before) === JSON.stringify(after),
);

export function NodeCard({ id, data }: NodeProps<CardNode>) {
  return <Contents id={id} data={data} />;
}
