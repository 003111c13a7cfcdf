import type { Location } from "@ambience/lidl-lang";
import { create } from "zustand";
import { useProject } from "../../project/project.ts";

export interface Reference {
  at: Location;
  /** The text of its line, when it was found. */
  line: string;
}

interface Places {
  /** The list under the editor. */
  shown?: "outline" | Reference[];
  /** The list clears this once it has the focus. */
  wantsFocus?: boolean;
}

export const usePlaces = create<Places>(() => ({}));

export const showOutline = () => usePlaces.setState({ shown: "outline", wantsFocus: true });

export const hidePlaces = () => usePlaces.setState({ shown: undefined });

export function showReferences(places: Location[]): void {
  const { files } = useProject.getState();
  const lines = new Map<string, string[] | undefined>();
  const shown = places.map((at) => {
    if (!lines.has(at.file)) lines.set(at.file, files.get(at.file)?.split("\n"));
    return { at, line: lines.get(at.file)?.[at.start.line - 1] ?? "" };
  });
  usePlaces.setState({ shown, wantsFocus: true });
}
