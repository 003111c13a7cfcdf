// One class, as the server tells of it.

import { messageOf } from "@ambience/basics";
import type { ClassCard, ClassView, classChange } from "@ambience/studio-api";
import { useEffect, useState } from "react";
import type { z } from "zod";
import { SignedOut } from "../../refusal.ts";
import { followSocket, json } from "../../server.ts";
import { callLab, labAddress } from "../api.ts";

export const classRoute = (id: string) => `classes/${encodeURIComponent(id)}`;

export function changeClass(id: string, change: z.input<typeof classChange>) {
  return callLab<ClassCard>(classRoute(id), json("PATCH", change));
}

/** While there is a `problem`, the view is the last that came. */
export function useClass(id: string): { view?: ClassView; problem?: string } {
  const [state, setState] = useState<ReturnType<typeof useClass>>({});
  useEffect(() => {
    const show = (view: ClassView) => setState({ view });
    const fail = (error: unknown) => {
      if (error instanceof SignedOut) location.reload();
      else setState(({ view }) => ({ view, problem: messageOf(error) }));
    };
    return followSocket(labAddress(`${classRoute(id)}/changes`), {
      onMessage: show,
      // A socket does not say why it was refused.
      onLoss: () => callLab<ClassView>(classRoute(id)).then(show, fail),
    });
  }, [id]);
  return state;
}
