import type { EdgeProps } from "@xyflow/react";
import { useFault } from "../../run/faults/FaultButton.tsx";
import { LinkFaultButton } from "../../run/faults/LinkFaultButton.tsx";
import { keyOf, useIsSelected } from "../../shell/view.ts";
import type { LinkEdge, WireEdge } from "../flow.ts";
import { roundedPath } from "../layout/geometry.ts";
import { useScene } from "../scene.ts";

function Link({ thing, points }: LinkEdge["data"]) {
  const key = keyOf(thing);
  const path = roundedPath(points, 10);
  const selected = useIsSelected(thing);
  const fault = useFault(thing);
  return (
    <g
      className="network-link"
      data-thing={key}
      data-selected={selected}
      data-fault={fault}
      data-lit={useScene(({ lit }) => lit.get(key))}
    >
      <path className="reach" d={path} />
      <path className="stroke" d={path} />
      {(selected || fault) && <LinkFaultButton thing={thing} course={points} />}
    </g>
  );
}

function Wire({ thing, points, binding }: WireEdge["data"]) {
  const selected = useIsSelected(thing);
  const path = roundedPath(points, 8);
  const [corner, tip] = points.slice(-2);
  const back = corner && tip ? Math.sign(corner.x - tip.x) * 8 : 0;
  const kind = binding?.kind ?? "broken";

  return (
    <g className={`wire ${kind}`} data-thing={keyOf(thing)} data-selected={selected}>
      <path className="reach" d={path} />
      <path className="stroke" d={path} />
      {tip && <path className="arrow" d={`M${tip.x} ${tip.y}l${back} -4.5v9z`} />}
    </g>
  );
}

export function LinkLine({ data }: EdgeProps<LinkEdge>) {
  return data && <Link {...data} />;
}

export function WireLine({ data }: EdgeProps<WireEdge>) {
  return data && <Wire {...data} />;
}
