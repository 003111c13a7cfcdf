import { counted } from "@ambience/basics";
import { PanelBottom, PanelLeft, PanelRight } from "lucide-react";
import { useStore } from "zustand";
import { IconButton } from "../../controls/IconButton.tsx";
import { isUnsaved } from "../../documents/documents.ts";
import { useProblems } from "../../project/problems.ts";
import { documents, isReadOnly, sync } from "../../project/project.ts";
import { cancelBuild, restart } from "../../run/control.ts";
import { type RunState, useRun } from "../../run/state.ts";
import { formatDuration } from "../../wording.ts";
import { keyName } from "../commands/key-names.ts";
import { type PaneName, paneNames, panes, showPane, showTab, usePanes } from "../panes.ts";
import { showDialog } from "../view.ts";

function SaveStatus() {
  const online = useStore(sync.store, (state) => state.online);
  const state = useStore(documents.store, (state) => {
    if (isReadOnly()) return "Read-only";
    const unsaved = [...state.documents.values()].filter(isUnsaved);
    if (unsaved.length === 0) return "Saved";
    const isStuck = !online || unsaved.some(({ conflict, refusal }) => conflict || refusal);
    return isStuck ? "Not saved" : "Saving";
  });
  return (
    <output className="state" aria-label="Saving" data-state={state.toLowerCase()}>
      {state}
    </output>
  );
}

function summary({ build, images, mode }: RunState): string {
  switch (build.phase) {
    case "idle":
      return "Nothing to run yet";
    case "building":
      return build.progress?.message ?? "Building";
    case "stopped":
      return build.message.split("\n")[0] ?? "";
    case "built": {
      const rebuilt = images.filter((image) => image.rebuilt).length;
      const what = `${rebuilt} of ${counted(images.length, "image")} rebuilt`;
      const time = formatDuration(build.millis * 1000);
      return `${mode === "live" ? "Live" : "Simulating"} · ${what} · started in ${time}`;
    }
  }
}

function BuildStatus() {
  const build = useRun((state) => state.build);
  const text = useRun(summary);
  const hasErrors = useProblems(({ all }) => all[0]?.severity === "error");
  const failed = build.phase === "stopped" && build.failed;
  return (
    <>
      {build.phase === "building" && (
        <>
          <progress
            aria-label="Build progress"
            value={build.progress?.done ?? 0}
            max={build.progress?.total || 1}
          />
          <button
            type="button"
            className="link"
            aria-label="Cancel the build"
            onClick={cancelBuild}
          >
            Cancel
          </button>
        </>
      )}
      <button
        type="button"
        className={`clipped ${failed ? "danger" : ""}`}
        onClick={() => showTab(failed && hasErrors ? "Problems" : "Build")}
      >
        <output aria-label="Build">{text}</output>
      </button>
      {build.phase === "stopped" && !(failed && hasErrors) && (
        <button type="button" className="link" onClick={restart}>
          Build again
        </button>
      )}
    </>
  );
}

const paneIcons = { left: PanelLeft, bottom: PanelBottom, right: PanelRight };

function PaneButton({ name }: { name: PaneName }) {
  const isShown = usePanes((state) => state[name]);
  return (
    <IconButton
      icon={paneIcons[name]}
      label={`${isShown ? "Hide" : "Show"} ${panes[name].title}`}
      onClick={() => showPane(name, !isShown)}
    />
  );
}

export function StatusBar() {
  return (
    <footer className="status-bar">
      <SaveStatus />
      <BuildStatus />
      <span className="spacer" />
      <button
        type="button"
        className="hint"
        onClick={() => showDialog({ kind: "palette", scope: "all" })}
      >
        <kbd>{keyName("Mod+K")}</kbd> commands
      </button>
      <button type="button" className="hint" onClick={() => showDialog({ kind: "keys" })}>
        <kbd>F1</kbd> keys
      </button>
      <div className="top-tools">
        {paneNames.map((name) => (
          <PaneButton key={name} name={name} />
        ))}
      </div>
    </footer>
  );
}
