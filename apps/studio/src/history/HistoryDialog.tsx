import { counted, messageOf } from "@ambience/basics";
import type { Difference, VersionSummary } from "@ambience/studio-api";
import { type SubmitEvent, useState } from "react";
import { Modal } from "../controls/Modal.tsx";
import { useAnswer } from "../controls/use-answer.ts";
import { nameOf } from "../files/paths.ts";
import { closeDialog, notify } from "../shell/view.ts";
import { Changes } from "./Changes.tsx";
import { fetchDifferences, fetchVersions, keepVersion, restore } from "./versions.ts";

const maxFilesShown = 100;
const timeOf = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" })
  .format;

function summaryOf({ name, changed }: VersionSummary): string {
  return name ?? (changed.map(nameOf).join(", ") || "The oldest version");
}

function NameForm({ onKeep }: { onKeep(name: string): void }) {
  const [name, setName] = useState("");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onKeep(name);
    setName("");
  };
  return (
    <form className="name-form" onSubmit={submit}>
      <input
        className="input"
        aria-label="Name for the present version"
        placeholder="Name the present version"
        maxLength={100}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <button type="submit" className="button" disabled={!name.trim()}>
        Keep
      </button>
    </form>
  );
}

export function HistoryDialog() {
  const [keptCount, setKeptCount] = useState(0);
  const [chosen, setChosen] = useState<number>();
  const [failure, setFailure] = useState<string>();
  const versions = useAnswer(keptCount, fetchVersions);
  const id = chosen ?? versions.value?.[0]?.id;
  const since = useAnswer(id, async () => (id === undefined ? undefined : fetchDifferences(id)));
  const fail = (error: unknown) => setFailure(messageOf(error));

  const putBack = async (differences: Difference[]) => {
    if (id === undefined) return;
    await restore(id, differences);
    closeDialog();
    notify(
      `Restored ${counted(differences.length, "file")}. What was there before is in the history.`,
    );
  };

  return (
    <Modal title="History" className="history" onClose={closeDialog}>
      {versions.value?.length === 0 ? (
        <p className="empty history-body">
          No versions yet. One is kept for each minute in which you edit, and before anything is
          deleted.
        </p>
      ) : (
        <div className="history-body">
          <ul aria-label="Versions">
            {versions.value?.map((version) => (
              <li key={version.id}>
                <button
                  type="button"
                  aria-current={version.id === id}
                  onClick={() => setChosen(version.id)}
                >
                  <span>{timeOf(version.id)}</span>
                  <span className={`clipped ${version.name ? "named" : "muted"}`}>
                    {summaryOf(version)}
                  </span>
                </button>
              </li>
            ))}
          </ul>
          <section className="since" aria-label="Changes since this version">
            {since.value?.length === 0 && (
              <p className="empty">Nothing has changed since this version.</p>
            )}
            {since.value?.slice(0, maxFilesShown).map((each) => (
              <Changes
                key={each.path}
                difference={each}
                onRestore={() => putBack([each]).catch(fail)}
              />
            ))}
            {since.value && since.value.length > maxFilesShown && (
              <p className="muted">
                And {counted(since.value.length - maxFilesShown, "more file")}.
              </p>
            )}
          </section>
        </div>
      )}
      <footer>
        <NameForm
          onKeep={(name) =>
            keepVersion(name).then(() => {
              setChosen(undefined);
              setKeptCount(keptCount + 1);
            }, fail)
          }
        />
        <p className="danger spacer" role="alert">
          {failure ?? versions.problem ?? since.problem}
        </p>
        <button type="button" className="button" onClick={closeDialog}>
          Close
        </button>
        <button
          type="button"
          className="button primary"
          disabled={!since.value?.length}
          onClick={() => putBack(since.value ?? []).catch(fail)}
        >
          Restore this version
        </button>
      </footer>
    </Modal>
  );
}
