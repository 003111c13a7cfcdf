import { useReactFlow, ViewportPortal } from "@xyflow/react";
import type { PointerEvent } from "react";
import { create } from "zustand";
import type { Point } from "../../project/layout.ts";
import { select, selectQuietly, useView } from "../../shell/view.ts";
import { type Rect, spanning, styleOf } from "../layout/geometry.ts";
import { currentDrawing } from "../scene.ts";
import { followPress, pointerOf } from "./gesture.ts";
import { enclosedBy } from "./hit-test.ts";

const useBand = create<{ band?: Rect }>(() => ({}));

/** A handler for presses: with Shift, one on the bare canvas selects instead of panning. */
export function useBanding(): (press: PointerEvent<HTMLElement>) => void {
  const { screenToFlowPosition } = useReactFlow();
  const locate = (pointer: Point) => screenToFlowPosition(pointer, { snapToGrid: false });
  return (press) => {
    if (!press.shiftKey || !(press.target as Element).matches(".react-flow__pane")) return;
    // This holds back the mouse events, by which React Flow pans.
    press.preventDefault();
    press.currentTarget.focus();
    const corner = locate(pointerOf(press.nativeEvent));
    const earlier = [...useView.getState().selected.values()];
    const enclosed = (pointer: Point) =>
      enclosedBy(currentDrawing(), spanning(corner, locate(pointer)));
    followPress(press, {
      move(pointer) {
        useBand.setState({ band: spanning(corner, locate(pointer)) });
        selectQuietly(enclosed(pointer));
      },
      end(pointer) {
        useBand.setState({ band: undefined });
        select(...(pointer ? enclosed(pointer) : earlier));
      },
    });
  };
}

export function RubberBand() {
  const band = useBand((state) => state.band);
  return <ViewportPortal>{band && <div className="band" style={styleOf(band)} />}</ViewportPortal>;
}
