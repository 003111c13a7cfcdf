import { counted } from "@ambience/basics";
import { Download, Zap } from "lucide-react";
import { useProject } from "../project/project.ts";
import { openFlashing } from "./flashing.ts";
import { useOutdatedCount } from "./freshness.ts";
import { boardNodes, platformOf, probedBoardOf } from "./known-boards.ts";

export function FlashButton({ node }: { node: string }) {
  const hasProbe = useProject(() => probedBoardOf(platformOf(node)) !== undefined);
  const [verb, Icon] = hasProbe ? ["Flash", Zap] : ["Download", Download];
  const title = `${verb} ${node}`;
  return (
    <button
      type="button"
      className="button small"
      aria-label={title}
      onClick={() => openFlashing(title, node)}
    >
      <Icon size={13} aria-hidden />
      {verb}
    </button>
  );
}

export function FlashAllButton() {
  const hasBoards = useProject(() => boardNodes().length > 0);
  const outdated = useOutdatedCount();
  if (!hasBoards) return null;
  return (
    <button
      type="button"
      className="button"
      aria-label="Flash all"
      title={outdated > 0 ? `${counted(outdated, "board")} to flash` : "Flash all"}
      onClick={() => openFlashing("Flash all")}
    >
      <Zap size={14} aria-hidden />
      <span className="if-wide">Flash all</span>
      {outdated > 0 && <span className="count warning">{outdated}</span>}
    </button>
  );
}
