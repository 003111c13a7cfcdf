import { isManifestFile } from "@ambience/manifest-model";
import { assetTypeOf } from "@ambience/studio-api";
import {
  BookOpen,
  Braces,
  ChevronDown,
  ChevronRight,
  Ellipsis,
  FileCode,
  FileText,
  FlaskConical,
  Image,
  type LucideIcon,
  Network,
} from "lucide-react";
import type { ComponentProps } from "react";
import { useSeverityOf } from "../project/problems.ts";
import { isReadOnly } from "../project/project.ts";
import { useView } from "../shell/view.ts";
import type { MenuRequest } from "./FileMenu.tsx";
import { nameOf } from "./paths.ts";
import type { Row } from "./tree.ts";

export function fileIcon(path: string): LucideIcon {
  if (isManifestFile(path)) return Network;
  if (path.endsWith(".md")) return BookOpen;
  if (path.endsWith(".lidl")) return Braces;
  if (path.startsWith("pictures/") || assetTypeOf(path)?.startsWith("image/")) return Image;
  if (path.startsWith("tests/")) return FlaskConical;
  return /\.[ch]\w*$/.test(path) && path.startsWith("services/") ? FileCode : FileText;
}

interface Props extends ComponentProps<"div"> {
  row: Row;
  isOpen: boolean;
  isTabStop: boolean;
  onMenu(request: MenuRequest): void;
}

export function FileRow({ row, isOpen, isTabStop, onMenu, ...rest }: Props) {
  const { path, isFolder, level } = row;
  const isActive = useView(({ activeFile }) => activeFile === path);
  const Icon = isFolder ? (isOpen ? ChevronDown : ChevronRight) : fileIcon(path);
  return (
    <div
      role="treeitem"
      className="file-row"
      tabIndex={isTabStop ? 0 : -1}
      title={path}
      aria-label={path}
      aria-level={level}
      aria-selected={isActive}
      aria-expanded={isFolder ? isOpen : undefined}
      data-problem={useSeverityOf(path)}
      style={{ paddingLeft: level * 10 - 4 }}
      draggable={!isReadOnly()}
      onContextMenu={(event) => {
        if (isReadOnly()) return;
        event.preventDefault();
        onMenu({ row, x: event.clientX, y: event.clientY });
      }}
      {...rest}
    >
      <Icon size={14} />
      <span className="clipped">{nameOf(path)}</span>
      {!isReadOnly() && (
        <button
          type="button"
          className="icon-button"
          tabIndex={-1}
          aria-label={`Actions for ${path}`}
          onClick={(event) => {
            event.stopPropagation();
            const { left, bottom } = event.currentTarget.getBoundingClientRect();
            onMenu({ row, x: left, y: bottom });
          }}
        >
          <Ellipsis size={14} />
        </button>
      )}
    </div>
  );
}
