import type { Position } from "@ambience/lidl-lang";
import { create } from "zustand";

/** Where Monaco's cursor is in the active file. */
export const useCursor = create<Position>(() => ({ line: 1, column: 1 }));
