// What every box on the canvas has in common.

import { counted } from "@ambience/basics";
import { CircleAlert } from "lucide-react";
import { useProblemsOf } from "../../project/problems.ts";
import { type Entity, keyOf, showProblem, useIsSelected } from "../../shell/view.ts";
import { useDrag, useIsTarget } from "../dragging/drag.ts";
import { useScene } from "../scene.ts";

/** The attributes that style a box by its state. */
export function useBoxState(entity: Entity) {
  const key = keyOf(entity);
  return {
    "data-thing": key,
    "data-selected": useIsSelected(entity),
    "data-target": useIsTarget(entity),
    "data-problem": useProblemsOf(entity)[0]?.severity,
    "data-lit": useScene(({ lit }) => lit.get(key)),
    "data-drag": useDrag(({ carrying, connecting }) => {
      if (carrying?.keys.has(key)) return "carried";
      return connecting?.takers.has(key) ? "taker" : undefined;
    }),
  };
}

export function ProblemMark({ entity }: { entity: Entity }) {
  const problems = useProblemsOf(entity);
  const [first] = problems;
  if (!first) return null;
  return (
    <button
      type="button"
      className={`problem-mark nodrag ${first.severity}`}
      aria-label={`${counted(problems.length, "problem")} in ${entity.name}`}
      title={problems.map(({ message }) => message).join("\n")}
      onClick={() => showProblem(first)}
    >
      <CircleAlert size={15} />
    </button>
  );
}

export function ExportMark({ via }: { via: string | undefined }) {
  if (via === undefined) return null;
  return (
    <span className="kind network" title={`Exported as REST, via ${via}`}>
      REST
    </span>
  );
}
