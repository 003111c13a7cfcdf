import type { GeneratedFile } from "@ambience/studio-api";
import { useEffect, useState } from "react";
import { ChoiceField } from "../controls/fields.tsx";
import { Modal } from "../controls/Modal.tsx";
import { useRun } from "../run/state.ts";
import { fetchGenerated } from "../server.ts";
import { showDialog } from "../shell/view.ts";
import { messageOf } from "../wording.ts";

/** The C++ that the latest build wrote around the user's services. */
export function GeneratedDialog() {
  const target = useRun(({ mode }) => (mode === "live" ? "real" : "sim"));
  const [files, setFiles] = useState<GeneratedFile[]>([]);
  const [failure, setFailure] = useState<string>();
  const [chosen, setChosen] = useState<string>();
  useEffect(() => {
    fetchGenerated(target).then(setFiles, (error) => setFailure(messageOf(error)));
  }, [target]);

  const file = files.find(({ path }) => path === chosen) ?? files[0];
  return (
    <Modal title="Generated C++" className="wide" onClose={() => showDialog()}>
      <div className="fields">
        <ChoiceField
          label="File"
          value={file?.path ?? ""}
          options={files.map(({ path }) => path)}
          problem={failure}
          onChoose={setChosen}
        />
      </div>
      <pre className="listing" key={file?.path}>
        {file?.text}
      </pre>
      <footer>
        <button type="button" className="button" onClick={() => showDialog()}>
          Close
        </button>
      </footer>
    </Modal>
  );
}
