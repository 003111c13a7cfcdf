import type { SeatRow } from "@ambience/studio-api";
import { Cpu } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  seat: SeatRow;
  /** In place of its state. */
  action?: ReactNode;
  /** Whose it is. */
  children?: ReactNode;
}

export function SeatTile({ seat, action, children }: Props) {
  const { node, boards, isTaken, up } = seat;
  const state = up.includes(node) ? "up" : isTaken ? "away" : "free";
  return (
    <li className="seat" aria-label={`Seat ${node}`} data-state={state}>
      <div className="row">
        <strong className="clipped">{node}</strong>
        {boards.map((board) => {
          const label = `${board} is ${up.includes(board) ? "connected" : "not connected"}`;
          return (
            <span
              key={board}
              className="board"
              role="img"
              aria-label={label}
              title={label}
              data-up={up.includes(board)}
            >
              <Cpu size={13} aria-hidden />
            </span>
          );
        })}
        <span className="spacer" />
        {action || (
          <span className="state" data-state={state === "up" ? "running" : "stopped"}>
            {state}
          </span>
        )}
      </div>
      {children && <div className="row sitter">{children}</div>}
    </li>
  );
}
