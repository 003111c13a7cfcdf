import { CopyPlus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { duplicateSelection, removeSelection } from "../canvas/actions/selection.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { isReadOnly } from "../project/project.ts";

export interface SheetProps {
  title: string;
  about: string;
  tools?: ReactNode;
  children?: ReactNode;
}

/** Another thing's sheet starts at its name, wherever the last one was scrolled to. */
function scrollToTop(sheet: HTMLElement | null): void {
  sheet?.closest("[role=tabpanel]")?.scrollTo({ top: 0 });
}

export function Sheet({ title, about, tools, children }: SheetProps) {
  return (
    <div className="inspector" ref={scrollToTop}>
      <header className="row">
        <h2 className="clipped">{title}</h2>
        <span className="muted clipped spacer">{about}</span>
        {tools}
        {!isReadOnly() && (
          <IconButton icon={Trash2} label={`Remove ${title}`} onClick={removeSelection} />
        )}
      </header>
      {children}
    </div>
  );
}

export const duplicateButton = (
  <IconButton icon={CopyPlus} label="Duplicate" onClick={duplicateSelection} />
);
