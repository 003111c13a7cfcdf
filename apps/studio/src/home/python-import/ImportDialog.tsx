// Imports the original Ambience's Python manifests. They are read in this tab, and the server gets
// only the project that comes of them.

import { findDeployments, importManifests, treeOf } from "@ambience/python-manifests";
import { FileArchive, FolderOpen } from "lucide-react";
import { type SubmitEvent, useMemo, useState } from "react";
import { DialogFooter } from "../../controls/DialogFooter.tsx";
import { ChoiceField, TextField } from "../../controls/fields.tsx";
import { Modal } from "../../controls/Modal.tsx";
import { Problem } from "../../controls/Problem.tsx";
import { pickFiles, pickZip } from "../../controls/transfer.ts";
import { useAction } from "../../controls/use-action.ts";
import { Findings } from "./Findings.tsx";
import { readFolder, readZip, type Upload, zipOf } from "./upload.ts";

interface Props {
  freeName(wanted: string): string;
  onImport(name: string, project: File): Promise<void>;
  onClose(): void;
}

interface Choice {
  upload: Upload;
  deployments: string[];
  folder: string;
}

function firstChoice(upload: Upload): Choice {
  const deployments = findDeployments(upload.files);
  const [folder] = deployments;
  if (folder !== undefined) return { upload, deployments, folder };
  throw new Error(`${upload.name} has no Python file that calls deploy().`);
}

export default function ImportDialog({ freeName, onImport, onClose }: Props) {
  const [choice, setChoice] = useState<Choice>();
  const [name, setName] = useState("");
  const { isBusy, problem, act } = useAction();
  const imported = useMemo(
    () => choice && importManifests(treeOf(choice.upload.files), choice.folder),
    [choice],
  );

  const choose = (next: Choice) => {
    setChoice(next);
    setName(freeName(next.folder.split("/").pop() || next.upload.name));
  };
  const open = (read: () => Promise<Upload>) =>
    act(async () => {
      setChoice(undefined);
      choose(firstChoice(await read()));
    });
  const chooseFolder = async () => {
    const files = await pickFiles({ webkitdirectory: true });
    if (files.length > 0) await open(() => readFolder(files));
  };
  const chooseZip = async () => {
    const zip = await pickZip();
    if (zip) await open(() => readZip(zip));
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const files = imported?.files;
    if (files) void act(async () => onImport(name.trim(), await zipOf(files)));
  };

  return (
    <Modal title="Import Python manifests" className="python-import" onClose={onClose}>
      <form onSubmit={submit}>
        <p className="muted">
          Choose the top folder of a repository of the original Ambience, or a zip of it. Its Python
          is read, and never run. Each service becomes a skeleton.
        </p>
        <div className="row">
          <button type="button" className="button" disabled={isBusy} onClick={chooseFolder}>
            <FolderOpen size={14} />
            Choose a folder
          </button>
          <button type="button" className="button" disabled={isBusy} onClick={chooseZip}>
            <FileArchive size={14} />
            Choose a zip
          </button>
        </div>
        {choice && imported && (
          <>
            <div className="fields">
              <ChoiceField
                label="Deployment"
                value={choice.folder}
                options={choice.deployments.map((value) => ({
                  value,
                  label: value.slice(1) || choice.upload.name,
                }))}
                onChoose={(folder) => choose({ ...choice, folder })}
              />
              <TextField
                label="Name"
                value={name}
                onChange={({ target }) => setName(target.value)}
              />
            </div>
            <Findings diagnostics={imported.diagnostics} />
          </>
        )}
        <Problem text={problem} />
        <DialogFooter onCancel={onClose} disabled={isBusy || !imported?.files || !name.trim()}>
          Import
        </DialogFooter>
      </form>
    </Modal>
  );
}
