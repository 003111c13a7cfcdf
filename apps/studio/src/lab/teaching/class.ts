// One class, as the server tells of it.

import { messageOf } from "@ambience/basics";
import type { ClassCard, ClassView, classChange } from "@ambience/studio-api";
import { useEffect, useState } from "react";
import type { z } from "zod";
import { SignedOut } from "../../documents/sync.ts";
import { json, openSocket } from "../../server.ts";
import { callLab, labAddress } from "../api.ts";

const reconnectDelay = 2000;

export const classRoute = (id: string) => `classes/${encodeURIComponent(id)}`;

export function changeClass(id: string, change: z.input<typeof classChange>) {
  return callLab<ClassCard>(classRoute(id), json("PATCH", change));
}

/** While there is a `problem`, the view is the last that came. */
export function useClass(id: string): { view?: ClassView; problem?: string } {
  const [state, setState] = useState<ReturnType<typeof useClass>>({});
  useEffect(() => {
    let socket: WebSocket;
    let timer: ReturnType<typeof setTimeout>;
    const onLoss = (error: unknown) => {
      if (error instanceof SignedOut) location.reload();
      else setState(({ view }) => ({ view, problem: messageOf(error) }));
    };
    const connect = () => {
      socket = openSocket(labAddress(`${classRoute(id)}/changes`));
      socket.onmessage = ({ data }) => setState({ view: JSON.parse(data) });
      socket.onclose = () => {
        // A socket does not say why it was refused.
        callLab<ClassView>(classRoute(id)).then((view) => setState({ view }), onLoss);
        timer = setTimeout(connect, reconnectDelay);
      };
    };
    connect();
    return () => {
      clearTimeout(timer);
      socket.onclose = null;
      socket.close();
    };
  }, [id]);
  return state;
}
