import { formatMoment } from "../../wording.ts";
import { showDeploying } from "../deploying.ts";
import { useField } from "../state.ts";
import { describeOutcome, isRunning } from "../wording.ts";
import { Page, Table } from "./parts.tsx";

export function ReleasesTab() {
  const { releases, current, rollout } = useField(({ field }) => field);
  if (releases.length === 0) {
    return <p className="empty">Each deployment is kept as a release, to go back to.</p>;
  }
  return (
    <Page footer={<span className="caption spacer">Going back changes none of your files.</span>}>
      <Table label="Releases" headings={["Release", "Made", "Manifest", "State", ""]}>
        {releases.toReversed().map((release) => {
          const { number, createdAt, deployment } = release;
          const outcome = describeOutcome(release, current);
          return (
            <tr key={number}>
              <th scope="row">{number}</th>
              <td className="brief">{formatMoment(createdAt)}</td>
              <td>{deployment}</td>
              <td>
                <span className="state" data-state={outcome}>
                  {outcome}
                </span>
              </td>
              <td className="last">
                {number !== current && !isRunning(rollout) && (
                  <button
                    type="button"
                    className="link"
                    aria-label={`Go back to release ${number}…`}
                    onClick={() => showDeploying("Changes", number)}
                  >
                    Go back to it…
                  </button>
                )}
              </td>
            </tr>
          );
        })}
      </Table>
    </Page>
  );
}
