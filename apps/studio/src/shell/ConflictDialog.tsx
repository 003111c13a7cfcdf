import { useEffect } from "react";
import { useStore } from "zustand";
import { Modal } from "../controls/Modal.tsx";
import type { Document } from "../documents/documents.ts";
import { type Choice, mergeLines, type Overlap } from "../documents/merge.ts";
import { documents } from "../project/project.ts";
import { closeDialog, openFile } from "./view.ts";

const choices: [Choice, string][] = [
  ["both", "Keep both"],
  ["theirs", "Keep theirs"],
  ["mine", "Keep mine"],
];

function overlapsOf({ text, base, conflict }: Document): Overlap[] {
  const theirs = conflict?.theirs?.text ?? null;
  if (text === null || theirs === null) {
    const deleted = "(the file is deleted)";
    return [{ mine: text ?? deleted, theirs: theirs ?? deleted }];
  }
  return mergeLines(base?.text ?? "", text, theirs).filter((part) => typeof part !== "string");
}

export function ConflictDialog({ path }: { path: string }) {
  const document = useStore(documents.store, () => documents.get(path));
  const isSettled = !document.conflict;
  useEffect(() => {
    if (isSettled) closeDialog();
  }, [isSettled]);

  const choose = (choice: Choice) => {
    openFile(path);
    documents.resolve(path, choice);
  };
  return (
    <Modal title={`Two versions of ${path}`} className="wide" onClose={closeDialog}>
      <p className="muted">
        Changes to other lines are kept from both sides. Undo brings back the side that you do not
        choose.
      </p>
      <div className="versions">
        <h3>Mine, in this tab</h3>
        <h3>Theirs, on disk</h3>
        {overlapsOf(document)
          .flatMap(({ mine, theirs }) => [mine, theirs])
          .map((text, index) => (
            <pre key={index}>{text || "(removed)"}</pre>
          ))}
      </div>
      <footer>
        <button type="button" className="button" onClick={closeDialog}>
          Later
        </button>
        <span className="spacer" />
        {choices.map(([choice, label]) => (
          <button key={choice} type="button" className="button" onClick={() => choose(choice)}>
            {label}
          </button>
        ))}
      </footer>
    </Modal>
  );
}
