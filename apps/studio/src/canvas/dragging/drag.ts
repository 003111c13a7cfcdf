// Dragging from the palette, between cards and from handles. React Flow moves only whole cards and
// networks.

import type { Entity } from "@ambience/manifest-model";
import type { PointerEvent as ReactPointerEvent } from "react";
import { create } from "zustand";
import { editManifest } from "../../project/actions.ts";
import type { Forecast } from "../../project/forecast.ts";
import type { Layout, Point } from "../../project/layout.ts";
import { isReadOnly, useProject } from "../../project/project.ts";
import { keyOf, notify, select, selectQuietly, useView } from "../../shell/view.ts";
import { nameOfAll, outermost, selectedEntities, selectedPlace } from "../actions/selection.ts";
import { metrics } from "../layout/cards.ts";
import {
  boxesOf,
  type Drawing,
  leastNetworkSize,
  pin,
  snap,
  usualHeight,
} from "../layout/drawing.ts";
import { shifted } from "../layout/geometry.ts";
import { freeOffset } from "../layout/room.ts";
import { scrollTo } from "../scene.ts";
import { adviceFor, connectionOf, type Origin, takersOf } from "./connections.ts";
import { type Cargo, type Drop, dropOf, type NewThing, type Proposal } from "./drops.ts";
import { askForecast, startForecaster } from "./forecaster.ts";
import { followPress } from "./gesture.ts";
import { hitTest, placeOf } from "./hit-test.ts";

interface DragState {
  /** Set by the canvas. `locate` gives a pointer's place in the drawing, if it is over the canvas. */
  surface?: { drawing: Drawing; locate(pointer: Point): Point | undefined };
  /** `keys` are those of the boxes that are being carried. */
  carrying?: { label: string; keys: ReadonlySet<string> };
  /** `takers` are the keys of the boxes that would take the connection. */
  connecting?: { origin: Origin; takers: ReadonlySet<string> };
  proposal?: Proposal;
  forecast?: Forecast;
}

export const useDrag = create<DragState>(() => ({}));

/** Every box listens to `useDrag`, so what changes at each frame is kept out of it. */
export const usePointer = create<Point>(() => ({ x: 0, y: 0 }));

export function useIsTarget({ kind, name }: Entity): boolean {
  return useDrag(
    ({ proposal }) => proposal?.target?.name === name && proposal.target.kind === kind,
  );
}

function propose(proposal: Proposal | undefined, pointer: Point): void {
  usePointer.setState(pointer);
  if (JSON.stringify(proposal) === JSON.stringify(useDrag.getState().proposal)) return;
  useDrag.setState({ proposal, forecast: undefined });
  if (!proposal?.target) return;
  askForecast(proposal.edits, (forecast) => {
    if (useDrag.getState().proposal === proposal) useDrag.setState({ forecast });
  });
}

function endDrag(): void {
  useDrag.setState(({ surface }) => ({ surface }), true);
}

function whatIsAt(pointer: Point) {
  const { surface } = useDrag.getState();
  const point = surface?.locate(pointer);
  const { model } = useProject.getState();
  return point && surface && { ...surface, model, point, hit: hitTest(surface.drawing, point) };
}

function dropAt(cargo: Cargo, pointer: Point): Drop | undefined {
  const there = whatIsAt(pointer);
  return there && dropOf(cargo, placeOf(there.hit), there.model);
}

/** With a new card or network at a point, or in the nearest room. */
function layoutWith({ kind, name }: Entity, drawing: Drawing, point: Point): Layout | undefined {
  if (kind !== "node" && kind !== "network") return undefined;
  const size =
    kind === "node" ? { width: metrics.cardWidth, height: usualHeight } : leastNetworkSize;
  const x = snap(point.x - size.width / 2);
  const wanted = { x, y: snap(point.y - leastNetworkSize.height / 2), ...size };
  const taken = boxesOf(drawing).map(({ rect }) => rect);
  return pin(drawing, [
    { entity: { kind, name }, rect: shifted(wanted, freeOffset([wanted], taken)) },
  ]);
}

function letGo(cargo: Cargo, pointer: Point): void {
  const there = whatIsAt(pointer);
  const drop = dropAt(cargo, pointer);
  const [subject] = drop?.subjects ?? [];
  if (!there) return;
  if (drop && !subject) notify(drop.words);
  else if (!drop || !subject) {
    if (cargo.kind !== "boxes") notify("Let go on a node: groups and services run on one.");
  } else if (cargo.kind === "boxes") {
    // After a move the side panel keeps its tab, so that a call can be tried again at once.
    const label = `move ${nameOfAll(drop.subjects)}`;
    if (editManifest(drop.edits, { label })) selectQuietly(drop.subjects);
  } else if (
    editManifest(drop.edits, { layout: layoutWith(subject, there.drawing, there.point) })
  ) {
    select(subject);
  }
}

export function startDrag(press: ReactPointerEvent, cargo: Cargo, label: string): void {
  startForecaster();
  const carrying = { label, keys: new Set(cargo.kind === "boxes" ? cargo.boxes.map(keyOf) : []) };
  followPress(press, {
    move(pointer) {
      if (!useDrag.getState().carrying) useDrag.setState({ carrying });
      propose(dropAt(cargo, pointer), pointer);
    },
    end(pointer) {
      endDrag();
      if (pointer) letGo(cargo, pointer);
    },
  });
}

/** The selected groups and instances, as one cargo. */
export function selectedCargo(): Extract<Cargo, { kind: "boxes" }> {
  const movable = selectedEntities().filter(({ kind }) => kind === "group" || kind === "instance");
  return { kind: "boxes", boxes: outermost(movable) };
}

/** A group or an instance that is selected takes the others along. */
export function startCarrying(press: ReactPointerEvent, entity: Entity): void {
  if (isReadOnly()) return;
  const isSelected = useView.getState().selected.has(keyOf(entity));
  const boxes = isSelected ? selectedCargo().boxes : [entity];
  startDrag(press, { kind: "boxes", boxes }, nameOfAll(boxes));
}

export function startConnecting(origin: Origin): void {
  startForecaster();
  const takers = new Set(takersOf(origin, useProject.getState().model).map(keyOf));
  useDrag.setState({ connecting: { origin, takers } });
}

function connectionAt(origin: Origin, pointer: Point): Proposal | undefined {
  const there = whatIsAt(pointer);
  return there && connectionOf(origin, there.hit, there.model);
}

export function aimConnection(pointer: Point): void {
  const { connecting } = useDrag.getState();
  if (connecting) propose(connectionAt(connecting.origin, pointer), pointer);
}

export function finishConnecting(pointer: Point): void {
  const origin = useDrag.getState().connecting?.origin;
  endDrag();
  if (!origin) return;
  const connection = connectionAt(origin, pointer);
  if (connection?.target) editManifest(connection.edits);
  else notify(connection?.words ?? adviceFor(origin));
}

/** Adds something without a drag: into what is selected, or wherever there is room. */
export function add(thing: NewThing): void {
  const { model } = useProject.getState();
  const { nodes } = model.manifest;
  const host = thing.kind === "new-import" && nodes.find(({ platform }) => platform === "nodejs");
  const first = host || nodes[0];
  const drop = dropOf(
    thing,
    (host ? undefined : selectedPlace()) ?? (first && { node: first.name }),
    model,
  );
  if (!drop) notify("Add a node first: groups and services run on one.");
  else if (drop.edits.length === 0) notify(drop.words);
  else if (editManifest(drop.edits)) {
    select(...drop.subjects);
    scrollTo(drop.subjects);
  }
}
