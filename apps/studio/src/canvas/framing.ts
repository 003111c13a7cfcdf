import { useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { useProject } from "../project/project.ts";
import { keyOf, type Selection } from "../shell/view.ts";
import { partsOf } from "./dragging/hit-test.ts";
import type { FlowEdge } from "./flow.ts";
import type { Drawing } from "./layout/drawing.ts";
import { boundsOf, centre, encloses, type Rect, type Size } from "./layout/geometry.ts";
import { scrollTo, useScene } from "./scene.ts";

/** The bottom leaves room for the legend. */
const margin = { side: 20, top: 28, bottom: 56 };
export const smallestZoom = 0.05;
const readableZoom = 0.5;

/** Of some things, or of the whole drawing. */
function extentOf(drawing: Drawing, edges: FlowEdge[], things?: Selection[]): Rect | undefined {
  const keys = things && new Set(things.map(keyOf));
  const isMeant = (thing: Selection) => keys?.has(keyOf(thing)) ?? true;
  const boxes = keys
    ? partsOf(drawing).filter(({ entity }) => isMeant(entity))
    : [...drawing.cards, ...drawing.networks];
  const corners = edges.flatMap(({ data }) => (isMeant(data.thing) ? data.points : []));
  return boundsOf([
    ...boxes.map(({ rect }) => rect),
    ...corners.map(({ x, y }) => ({ x: x - 20, y, width: 40, height: 0 })),
  ]);
}

/**
 * Frames the drawing when a deployment opens, and again if the drawing outgrows a view that showed
 * all of it. Someone who has zoomed in on a part is left there. It also serves `scrollTo`.
 */
export function useFraming(
  frame: RefObject<HTMLElement | null>,
  drawing: Drawing,
  edges: FlowEdge[],
): void {
  const { getViewport, setViewport, viewportInitialized, zoomIn, zoomOut } = useReactFlow();
  const sought = useScene((state) => state.sought);
  const last = useRef<{ bounds?: Rect; size: Size; deployment: string }>(undefined);

  const sizeOfFrame = (): Size => {
    return { width: frame.current?.clientWidth ?? 0, height: frame.current?.clientHeight ?? 0 };
  };
  const isInView = (bounds: Rect | undefined, { width, height }: Size) => {
    const { x, y, zoom } = getViewport();
    const view = { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
    return !bounds || encloses(view, bounds);
  };
  const show = (bounds: Rect | undefined) => {
    if (!bounds) return;
    const width = sizeOfFrame().width - 2 * margin.side;
    const height = sizeOfFrame().height - margin.top - margin.bottom;
    const zoom = Math.max(smallestZoom, Math.min(1, width / bounds.width, height / bounds.height));
    void setViewport({
      x: Math.round(margin.side + width / 2 - centre(bounds).x * zoom),
      y: Math.round(margin.top + height / 2 - centre(bounds).y * zoom),
      zoom,
    });
  };

  const reframe = useEffectEvent((changed: Drawing) => {
    const { deployment } = useProject.getState();
    const [before, bounds, size] = [last.current, extentOf(changed, edges), sizeOfFrame()];
    const isNew = before?.deployment !== deployment;
    if (isNew || (isInView(before.bounds, before.size) && !isInView(bounds, size))) show(bounds);
    last.current = { bounds, size, deployment };
  });
  useEffect(() => {
    if (!viewportInitialized || !frame.current) return;
    reframe(drawing);
    const observer = new ResizeObserver(() => reframe(drawing));
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, [viewportInitialized, frame, drawing]);

  const seek = useEffectEvent((wanted: NonNullable<typeof sought>) => {
    if (wanted === "closer") return void zoomIn();
    if (wanted === "farther") return void zoomOut();
    const things = wanted === "everything" ? undefined : wanted;
    const bounds = extentOf(drawing, edges, things);
    const isPlain = things && isInView(bounds, sizeOfFrame()) && getViewport().zoom >= readableZoom;
    if (!isPlain) show(bounds);
  });
  useEffect(() => {
    if (!sought || !viewportInitialized) return;
    seek(sought);
    scrollTo(undefined);
  }, [sought, viewportInitialized]);
}
