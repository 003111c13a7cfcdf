import { defaultDeployment, manifestFiles } from "@ambience/manifest-model";
import {
  BookOpen,
  ChevronDown,
  Copy,
  Download,
  History,
  LayoutGrid,
  Network,
  Pencil,
  Plus,
  Trash2,
} from "lucide-react";
import { useShallow } from "zustand/shallow";
import { Menu, MenuChoices, MenuItem, MenuRule } from "../../controls/Menu.tsx";
import { exportZip, remove } from "../../files/actions.ts";
import {
  askDuplicateDeployment,
  askNewDeployment,
  askRenameDeployment,
  deploymentName,
} from "../../files/deployments.ts";
import { chooseDeployment, isReadOnly, useProject } from "../../project/project.ts";
import { openFile, showDialog } from "../view.ts";
import { Brand } from "./Brand.tsx";

function ProjectMenu() {
  const name = useProject((state) => state.name);
  const hasReadme = useProject(({ files }) => files.has("README.md"));
  const trigger = (
    <button type="button" className="crumb" aria-label={`Project ${name}`} title={name}>
      <span className="clipped">{name}</span>
      <ChevronDown size={12} />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem
        icon={BookOpen}
        label="Read about this project"
        disabled={!hasReadme}
        onSelect={() => openFile("README.md")}
      />
      {!isReadOnly() && (
        <MenuItem
          icon={History}
          label="History…"
          onSelect={() => showDialog({ kind: "history" })}
        />
      )}
      <MenuItem icon={Download} label="Export as a zip" onSelect={exportZip} />
      <MenuRule />
      <MenuItem
        icon={LayoutGrid}
        label="All projects and examples"
        onSelect={() => location.assign("/home")}
      />
    </Menu>
  );
}

function DeploymentMenu() {
  const deployment = useProject((state) => state.deployment);
  const others = useProject(useShallow(({ files }) => manifestFiles(files)));
  const all = [...new Set([defaultDeployment, ...others])];
  const name = deploymentName(deployment);
  const isDefault = deployment === defaultDeployment;
  const trigger = (
    <button
      type="button"
      className="crumb"
      aria-label={`Deployment ${name}`}
      title={`Deployment: ${deployment}`}
    >
      <Network size={14} />
      <span className="clipped">{name}</span>
      <ChevronDown size={12} />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoices
        value={deployment}
        choices={all.map((file) => [file, deploymentName(file)])}
        onChoose={chooseDeployment}
      />
      {!isReadOnly() && (
        <>
          <MenuRule />
          <MenuItem icon={Plus} label="New deployment…" onSelect={askNewDeployment} />
          <MenuItem icon={Copy} label="Duplicate…" onSelect={askDuplicateDeployment} />
          <MenuItem
            icon={Pencil}
            label="Rename…"
            disabled={isDefault}
            onSelect={askRenameDeployment}
          />
          <MenuItem
            icon={Trash2}
            label="Delete"
            disabled={isDefault}
            onSelect={() => remove(deployment)}
          />
        </>
      )}
    </Menu>
  );
}

/** Where the user is: the studio, the project and the deployment. */
export function Crumbs() {
  return (
    <div className="crumbs">
      <Brand />
      <ProjectMenu />
      <span className="muted" aria-hidden>
        /
      </span>
      <DeploymentMenu />
    </div>
  );
}
