import { ArrowRight, Cable, TriangleAlert } from "lucide-react";
import { atMost } from "../../wording.ts";
import { useDrag, usePointer } from "./drag.ts";

/** Nearer than this to the window's edge, the note goes to the pointer's other side. */
const noteRoom = { x: 360, y: 200 };

function Note() {
  const proposal = useDrag((state) => state.proposal);
  const { faults = [], cures = [], changes = [] } = useDrag((state) => state.forecast) ?? {};
  if (!proposal) return null;
  const isRefused = proposal.edits.length === 0;
  const lines = [
    ...atMost(3, isRefused ? [proposal.words] : faults).map((text) => ({
      text,
      Icon: TriangleAlert,
    })),
    ...atMost(2, cures).map((cure) => ({
      text: `After the drop, one click can: ${cure}`,
      Icon: Cable,
    })),
    ...atMost(4, changes).map((text) => ({ text, Icon: ArrowRight })),
  ];
  return (
    <div className="forecast" role="tooltip" data-faulty={isRefused || faults.length > 0}>
      {!isRefused && <strong>{proposal.words}</strong>}
      {lines.map(({ text, Icon }) => (
        <p key={`${Icon.displayName} ${text}`}>
          <Icon size={12} aria-hidden />
          {text}
        </p>
      ))}
    </div>
  );
}

const note = <Note />;

/** What the pointer carries, and what letting go would do. */
export function DragGhost() {
  const label = useDrag(({ carrying }) => carrying?.label);
  const isDragging = useDrag(({ carrying, proposal }) => (carrying ?? proposal) !== undefined);
  const { x, y } = usePointer();
  if (!isDragging) return null;
  return (
    <div
      className="ghost"
      style={{ transform: `translate(${x}px, ${y}px)` }}
      data-leftward={x > innerWidth - noteRoom.x}
      data-upward={y > innerHeight - noteRoom.y}
    >
      {label && <div className="cargo clipped">{label}</div>}
      {note}
    </div>
  );
}
