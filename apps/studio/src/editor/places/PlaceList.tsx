import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "../../controls/IconButton.tsx";
import { openFile, useView } from "../../shell/view.ts";
import { useCursor } from "../language/cursor.ts";
import { jumpTo } from "../navigation.ts";
import { hidePlaces, usePlaces } from "./state.ts";

export interface Place {
  path: string;
  at: { line: number; column: number };
  label: ReactNode;
  detail?: string;
  depth?: number;
}

const maxShown = 500;

function close(): void {
  hidePlaces();
  const { activeFile } = useView.getState();
  if (activeFile) openFile(activeFile, useCursor.getState());
}

function go({ path, at }: Place): void {
  const { activeFile } = useView.getState();
  jumpTo({ path, at }, activeFile ? { path: activeFile, at: useCursor.getState() } : undefined);
}

function onKeyDown(event: KeyboardEvent<HTMLButtonElement>): void {
  const row = event.currentTarget.parentElement;
  const next = {
    ArrowDown: row?.nextElementSibling,
    ArrowUp: row?.previousElementSibling,
    Home: row?.parentElement?.firstElementChild,
    End: row?.parentElement?.lastElementChild,
  }[event.key];
  if (event.key === "Escape") close();
  else if (next === undefined) return;
  event.preventDefault();
  next?.querySelector("button")?.focus();
}

/** Under the editor. Tab stops once, at the last row that is not past the cursor. */
export function PlaceList(props: { title: string; places: Place[]; empty?: string }) {
  const { title, places, empty } = props;
  const shown = places.slice(0, maxShown);
  const activeFile = useView((state) => state.activeFile);
  const current = useCursor(({ line }) =>
    shown.findLastIndex(({ path, at }) => path === activeFile && at.line <= line),
  );
  const stop = useRef<HTMLButtonElement>(null);
  const wantsFocus = usePlaces((state) => state.wantsFocus);
  useEffect(() => {
    if (current >= 0) stop.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  useEffect(() => {
    if (!wantsFocus) return;
    stop.current?.focus();
    usePlaces.setState({ wantsFocus: false });
  }, [wantsFocus]);
  return (
    <nav className="places" aria-label={title}>
      <header className="row">
        <h3 className="spacer clipped">{title}</h3>
        <IconButton icon={X} label="Close the list" onClick={close} />
      </header>
      {places.length === 0 && <p className="caption">{empty}</p>}
      <ul>
        {shown.map((place, index) => {
          const isStop = index === Math.max(current, 0);
          return (
            <li key={index}>
              <button
                type="button"
                ref={isStop ? stop : undefined}
                tabIndex={isStop ? 0 : -1}
                aria-current={index === current}
                data-depth={place.depth}
                onClick={() => go(place)}
                onKeyDown={onKeyDown}
              >
                <code className="clipped">{place.label}</code>
                <span className="caption clipped">{place.detail}</span>
              </button>
            </li>
          );
        })}
      </ul>
      {places.length > maxShown && <p className="caption">and {places.length - maxShown} more</p>}
    </nav>
  );
}
