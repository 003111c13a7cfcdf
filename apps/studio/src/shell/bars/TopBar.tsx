import { Redo2, Search, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { CompareButton } from "../../compare/CompareDialog.tsx";
import { IconButton } from "../../controls/IconButton.tsx";
import { DeployButton } from "../../field/DeployButton.tsx";
import { canDeploy } from "../../field/state.ts";
import { FlashAllButton } from "../../flash/FlashButton.tsx";
import { travel } from "../../project/actions.ts";
import { documents, isReadOnly } from "../../project/project.ts";
import { RunControls } from "../../run/controls/RunControls.tsx";
import { keyName } from "../commands/key-names.ts";
import { showDialog } from "../view.ts";
import { Crumbs } from "./Crumbs.tsx";
import { ThemeMenu } from "./ThemeMenu.tsx";

function HistoryButton({ direction }: { direction: "undo" | "redo" }) {
  const label = useStore(documents.store, (state) => state[`${direction}Steps`].at(-1)?.label);
  const [icon, verb] = direction === "undo" ? [Undo2, "Undo"] : [Redo2, "Redo"];
  return (
    <IconButton
      icon={icon}
      label={label ? `${verb} ${label}` : verb}
      disabled={!label}
      onClick={() => travel(direction)}
    />
  );
}

export function TopBar({ children }: { children?: ReactNode }) {
  return (
    <header className="top-bar">
      <Crumbs />
      <RunControls />
      <span className="spacer" />
      <CompareButton />
      {!isReadOnly() && <FlashAllButton />}
      {canDeploy() && <DeployButton />}
      <div className="top-tools">
        {!isReadOnly() && <HistoryButton direction="undo" />}
        {!isReadOnly() && <HistoryButton direction="redo" />}
        <IconButton
          icon={Search}
          label="Search"
          title={`Search (${keyName("Mod+K")})`}
          onClick={() => showDialog({ kind: "palette", scope: "all" })}
        />
        <ThemeMenu />
        {children}
      </div>
    </header>
  );
}
