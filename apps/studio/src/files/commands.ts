import { defaultDeployment, manifestFiles } from "@ambience/manifest-model";
import { isReferencePath } from "@ambience/studio-api";
import { chooseDeployment, useProject } from "../project/project.ts";
import type { Command } from "../shell/commands/commands.ts";
import { ifWritable } from "../shell/commands/if-writable.ts";
import { closeFile, showDialog, useView } from "../shell/view.ts";
import { askNewFile, askNewFolder, askRename, exportZip, remove, upload } from "./actions.ts";
import {
  askDuplicateDeployment,
  askNewDeployment,
  askRenameDeployment,
  deploymentName,
} from "./deployments.ts";

export function projectCommands(): Command[] {
  const { deployment, files } = useProject.getState();
  const { activeFile = deployment } = useView.getState();
  const isOtherFile = activeFile !== deployment;
  const isOwnFile = isOtherFile && !isReferencePath(activeFile);
  const isOptional = deployment !== defaultDeployment;
  return [
    ...ifWritable(
      { title: "New file…", run: () => askNewFile() },
      { title: "New folder…", run: () => askNewFolder() },
      { title: "Upload files…", run: () => void upload() },
    ),
    {
      title: "Close the open file",
      keys: ["Alt+W"],
      enabled: isOtherFile,
      run: () => closeFile(activeFile),
    },
    ...ifWritable(
      { title: "Rename the open file…", enabled: isOwnFile, run: () => askRename(activeFile) },
      { title: "Delete the open file", enabled: isOwnFile, run: () => remove(activeFile) },
    ),
    ...manifestFiles(files).map((file) => ({
      title: `Switch to the deployment ${deploymentName(file)}`,
      enabled: file !== deployment,
      run: () => chooseDeployment(file),
    })),
    ...ifWritable(
      { title: "New deployment…", run: askNewDeployment },
      { title: "Duplicate this deployment…", run: askDuplicateDeployment },
      { title: "Rename this deployment…", enabled: isOptional, run: askRenameDeployment },
      { title: "Delete this deployment", enabled: isOptional, run: () => remove(deployment) },
      { title: "Show the history, and restore…", run: () => showDialog({ kind: "history" }) },
    ),
    { title: "Export as a zip", run: () => void exportZip() },
    { title: "Go to all projects and examples", run: () => location.assign("/home") },
  ];
}
