import type { MeshState } from "@ambience/studio-api";
import { useEffect, useRef, useState } from "react";
import { poll } from "../../controls/polling.ts";
import { callLab } from "../api.ts";

const askingMillis = 2000;

/** A class's mesh, asked for again and again while the page is in view. */
export function useMesh(route: string) {
  const [state, setState] = useState<MeshState>();
  // An answer that was asked for before a change must not undo it.
  const changes = useRef(0);

  useEffect(() => {
    const read = async () => {
      const before = changes.current;
      // The page around this tells of a lab that cannot be reached.
      const latest = await callLab<MeshState>(route).catch(() => undefined);
      return before === changes.current ? latest : undefined;
    };
    return poll(askingMillis, read, (latest) => latest && setState(latest));
  }, [route]);

  async function change(path: string, init: RequestInit): Promise<MeshState> {
    const latest = await callLab<MeshState>(route + path, init);
    changes.current++;
    setState(latest);
    return latest;
  }
  return { state, change };
}

export type ChangeMesh = ReturnType<typeof useMesh>["change"];
