// One menu serves the whole canvas, which may have hundreds of things to break.

import { Info } from "lucide-react";
import { useEffect } from "react";
import { create } from "zustand";
import { Menu, MenuItem } from "../../controls/Menu.tsx";
import type { Point } from "../../project/layout.ts";
import { isAnothers } from "../../project/venue.ts";
import { keyOf, type Selection, thingOf } from "../../shell/view.ts";
import { useRun } from "../state.ts";
import { type Breakable, breakableOf, breakablesOf, describe } from "./breakables.ts";
import { choicesFor } from "./choices.ts";

interface Opening {
  thing: Breakable;
  at: Point;
  /** It gets the focus back. */
  opener: Element | null;
}

const useOpening = create<{ opening?: Opening }>(() => ({}));

/** Answers whether there is anything to break. */
export function openFaultMenu(selection: Selection, at: Point): boolean {
  const plan = useRun.getState().cluster?.plan;
  const thing = plan && breakableOf(selection, plan);
  if (thing) useOpening.setState({ opening: { thing, at, opener: document.activeElement } });
  return thing !== undefined;
}

export function openFaultMenuAtBox(selection: Selection): void {
  const box = document.querySelector(`[data-thing="${CSS.escape(keyOf(selection))}"]`);
  const { left = 0, top = 0 } = box?.getBoundingClientRect() ?? {};
  openFaultMenu(selection, { x: left + 12, y: top + 28 });
}

function onContextMenu(event: MouseEvent): void {
  const box = event.target instanceof Element && event.target.closest("[data-thing]");
  const thing = box && thingOf(box.getAttribute("data-thing") ?? "");
  if (thing && openFaultMenu(thing, { x: event.clientX, y: event.clientY })) event.preventDefault();
}

function Choices({ thing }: { thing: Breakable }) {
  // The cluster that runs may be older than the drawing.
  const isRunning = useRun(
    ({ cluster }) => cluster && breakablesOf(cluster.plan).map(keyOf).includes(keyOf(thing)),
  );
  const choices = isRunning ? choicesFor(thing) : [];
  if (choices.length > 0) {
    return choices.map(({ title, icon, run }) => (
      <MenuItem key={title} icon={icon} label={title} onSelect={run} />
    ));
  }
  const isBoard = thing.kind === "node" && !isAnothers(thing.name);
  const whyLive = isBoard ? "Use the board's reset button" : "Only in the simulator";
  const why = isRunning ? whyLive : `The ${describe(thing)} is not running`;
  return <MenuItem icon={Info} label={why} disabled onSelect={() => {}} />;
}

export function FaultMenu() {
  const { opening } = useOpening();
  useEffect(() => {
    addEventListener("contextmenu", onContextMenu);
    return () => removeEventListener("contextmenu", onContextMenu);
  }, []);
  if (!opening) return null;
  const { thing, at, opener } = opening;
  const close = () => {
    useOpening.setState({ opening: undefined });
    if (opener instanceof HTMLElement) opener.focus();
  };
  const anchor = (
    <button
      type="button"
      className="menu-anchor"
      aria-label={`Break ${describe(thing)}`}
      style={{ left: at.x, top: at.y }}
    />
  );
  return (
    <Menu key={keyOf(thing)} trigger={anchor} open onOpenChange={close}>
      <Choices thing={thing} />
    </Menu>
  );
}
