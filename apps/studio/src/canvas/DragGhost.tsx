import { useDrag } from "./drag.ts";

/** What the pointer carries, and what letting go would do. */
export function DragGhost() {
  const drag = useDrag((state) => state.drag);
  if (!drag) return null;
  const { cargo, label, pointer, drop, consequences } = drag;
  return (
    <div className="ghost" style={{ translate: `${pointer.x}px ${pointer.y}px` }}>
      <div className="cargo clipped">{label}</div>
      {drop?.target && (
        <div className="forecast" role="tooltip">
          <p>
            {"name" in cargo ? "Move to" : "Add to"} <strong>{drop.target.name}</strong>
          </p>
          {consequences.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </div>
      )}
    </div>
  );
}
