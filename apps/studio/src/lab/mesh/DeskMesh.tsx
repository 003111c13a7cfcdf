import type { MeshState } from "@ambience/studio-api";
import { Problem } from "../../controls/Problem.tsx";
import { useAction } from "../../controls/use-action.ts";
import { json } from "../../server.ts";
import { deletion, projectPage } from "../api.ts";
import { SeatTile } from "./SeatTile.tsx";
import { useMesh } from "./use-mesh.ts";

const ownSeatIn = (state: MeshState | undefined) => state?.mesh?.seats.find(({ sitter }) => sitter);

/** For a student: the class's mesh, if it has one. */
export function DeskMesh() {
  const { state, change } = useMesh("mesh");
  const { act, problem, isBusy } = useAction();
  const own = ownSeatIn(state);
  if (!state?.mesh || (!state.mesh.isRunning && !own)) return null;
  const { name, isRunning, seats } = state.mesh;
  const take = (node?: string) =>
    act(async () => {
      const sitter = ownSeatIn(await change("/seat", json("POST", { node })))?.sitter;
      if (sitter) location.assign(projectPage(sitter.project));
    });

  return (
    <section className="mesh" aria-label="Class mesh">
      <header className="row">
        <h2>Class mesh</h2>
        <p className="muted clipped spacer">
          {!isRunning
            ? `${name} is stopped. Your seat is kept, and you can simulate it.`
            : own
              ? `You sit at ${own.node} in ${name}.`
              : `Take a seat in ${name}, and your tab becomes one of its nodes.`}
        </p>
        {own?.sitter ? (
          <>
            <button
              type="button"
              className="button"
              onClick={() => act(() => change("/seat", deletion))}
            >
              Give up the seat
            </button>
            <a className="button primary" href={projectPage(own.sitter.project)}>
              Go to your seat
            </a>
          </>
        ) : (
          <button
            type="button"
            className="button primary"
            aria-busy={isBusy}
            onClick={() => take()}
          >
            Take a seat
          </button>
        )}
      </header>
      <Problem text={problem} />
      {isRunning && (
        <ul className="seats">
          {seats.map((seat) => (
            <SeatTile
              key={seat.node}
              seat={seat}
              action={
                !own &&
                !seat.isTaken && (
                  <button
                    type="button"
                    className="link"
                    aria-label={`Take ${seat.node}`}
                    onClick={() => take(seat.node)}
                  >
                    Take
                  </button>
                )
              }
            />
          ))}
        </ul>
      )}
    </section>
  );
}
