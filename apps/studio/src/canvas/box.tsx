// What every box on the canvas has in common.

import { CircleAlert } from "lucide-react";
import { useProblemsOf } from "../project/problems.ts";
import { type Entity, keyOf, showProblem, useIsSelected } from "../shell/view.ts";
import { count } from "../wording.ts";
import { useDrag, useIsTarget } from "./drag.ts";

/** The attributes that style a box by its state. */
export function useBoxState(entity: Entity) {
  return {
    "data-selected": useIsSelected(entity),
    "data-target": useIsTarget(entity),
    "data-problem": useProblemsOf(entity)[0]?.severity,
    "data-carried": useDrag(
      ({ drag }) =>
        drag !== undefined && "name" in drag.cargo && keyOf(drag.cargo) === keyOf(entity),
    ),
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
      aria-label={`${count(problems.length, "problem")} in ${entity.name}`}
      title={problems.map(({ message }) => message).join("\n")}
      onClick={() => showProblem(first)}
    >
      <CircleAlert size={15} />
    </button>
  );
}
