// What a node's card says of the field. Each state has a shape or a word of its own, besides a colour.

import {
  Check,
  CircleDashed,
  CircleX,
  EqualNot,
  type LucideIcon,
  Moon,
  RadioTower,
  RefreshCw,
  TriangleAlert,
} from "lucide-react";
import { useShallow } from "zustand/shallow";
import type { Likeness, Standing } from "./standing.ts";
import { likenessIn, standingIn, useField } from "./state.ts";

const conditions: Record<Standing["condition"], [icon: LucideIcon, label: string]> = {
  well: [RadioTower, "Heard"],
  asleep: [Moon, "Sleeps between check-ins"],
  changing: [RefreshCw, "Changing"],
  doubtful: [TriangleAlert, "Needs attention"],
  failing: [CircleX, "Failing"],
  unknown: [CircleDashed, "No news"],
};

export function StandingMark({ node }: { node: string }) {
  const { runs, news, condition } = useField(useShallow((known) => standingIn(known, node)));
  const problem = useField(({ statuses }) => statuses.get(node)?.problem);
  const [Icon, label] = conditions[condition];
  return (
    <span className="standing" data-condition={condition} title={problem ?? label}>
      <Icon size={12} role="img" aria-label={label} />
      <span className="clipped">
        <strong>{runs}</strong>
        {news && ` · ${news}`}
      </span>
    </span>
  );
}

export function LikenessMark({ verdict, why }: Likeness) {
  return (
    <span className="likeness" data-verdict={verdict} title={why}>
      {verdict === "as drawn" && <Check size={11} aria-hidden />}
      {verdict === "differs" && <EqualNot size={11} aria-hidden />}
      {verdict}
    </span>
  );
}

export function FieldRow({ node, height }: { node: string; height: number }) {
  const likeness = useField(useShallow((known) => likenessIn(known, node)));
  return (
    <fieldset className="field-row" aria-label={`${node} in the field`} style={{ height }}>
      <StandingMark node={node} />
      <LikenessMark {...likeness} />
    </fieldset>
  );
}
