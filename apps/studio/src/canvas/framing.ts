import { useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import type { Drawing } from "./drawing.ts";
import type { FlowEdge } from "./flow.ts";
import { bottom, centre, type Rect, right, spanning } from "./geometry.ts";

/** The bottom leaves room for the legend. */
const margin = { side: 20, top: 28, bottom: 56 };
const smallestZoom = 0.2;

function boundsOf({ cards, networks }: Drawing, edges: FlowEdge[]): Rect | undefined {
  const corners = edges.flatMap(({ type, data }) => (type === "wire" && data?.course.points) || []);
  const rects = [
    ...[...cards, ...networks].map(({ rect }) => rect),
    ...corners.map(({ x, y }) => ({ x: x - 20, y, width: 40, height: 0 })),
  ];
  if (rects.length === 0) return undefined;
  return spanning(
    { x: Math.min(...rects.map(({ x }) => x)), y: Math.min(...rects.map(({ y }) => y)) },
    { x: Math.max(...rects.map(right)), y: Math.max(...rects.map(bottom)) },
  );
}

/**
 * Frames the drawing when the page opens, and again if the drawing outgrows a view that showed all
 * of it. Someone who has zoomed in on a part is left there. Returns a way to frame it on request.
 */
export function useFraming(
  frame: RefObject<HTMLElement | null>,
  drawing: Drawing,
  edges: FlowEdge[],
): () => void {
  const { getViewport, setViewport, viewportInitialized } = useReactFlow();
  const last = useRef<{ bounds?: Rect; width: number; height: number }>(undefined);

  const showAll = () => {
    const bounds = boundsOf(drawing, edges);
    if (!frame.current || !bounds) return;
    const width = frame.current.clientWidth - 2 * margin.side;
    const height = frame.current.clientHeight - margin.top - margin.bottom;
    const zoom = Math.max(smallestZoom, Math.min(1, width / bounds.width, height / bounds.height));
    void setViewport({
      x: Math.round(margin.side + width / 2 - centre(bounds).x * zoom),
      y: Math.round(margin.top + height / 2 - centre(bounds).y * zoom),
      zoom,
    });
  };

  const reframe = useEffectEvent((changed: Drawing) => {
    if (!frame.current) return;
    const { x, y, zoom } = getViewport();
    const fits = ({ bounds, width, height }: NonNullable<typeof last.current>) =>
      !bounds ||
      (bounds.x * zoom + x >= 0 &&
        bounds.y * zoom + y >= 0 &&
        right(bounds) * zoom + x <= width &&
        bottom(bounds) * zoom + y <= height);
    const { clientWidth: width, clientHeight: height } = frame.current;
    const now = { bounds: boundsOf(changed, edges), width, height };
    if (!last.current || (fits(last.current) && !fits(now))) showAll();
    last.current = now;
  });

  useEffect(() => {
    if (!viewportInitialized || !frame.current) return;
    reframe(drawing);
    const observer = new ResizeObserver(() => reframe(drawing));
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, [viewportInitialized, frame, drawing]);

  return showAll;
}
