// The form's state and past calls. Both outlive a rebuild, so that answers can be compared.

import { messageOf } from "@ambience/basics";
import { addressBytes } from "@ambience/caplets";
import type { Procedure, Value } from "@ambience/lidl-lang";
import { deadlineFor } from "@ambience/manifest-model";
import { create } from "zustand";
import { useHeld } from "../access/held.ts";
import { call } from "../run/control.ts";
import { useRun } from "../run/state.ts";
import type { CallResult } from "../run/worker/reports.ts";
import { soleSelection, useView } from "../shell/view.ts";

export interface PastCall {
  id: number;
  instance: string;
  procedure: Procedure;
  with: Record<string, Value>;
  /** The number of the token that it was made with, unless it was the owner's. */
  token?: number;
  /** Absent while the call is open. A string says why it could not be made. */
  result?: CallResult | string;
}

interface CallsState {
  instance?: string;
  procedure?: string;
  /** The numbers of the held tokens that a simulated call is to be made with. */
  token?: number;
  identity?: number;
  /** What has been typed, by instance, procedure and field. */
  texts: Record<string, string>;
  /** The latest comes first. */
  past: PastCall[];
}

export const useCalls = create<CallsState>(() => ({ texts: {}, past: [] }));

useView.subscribe((view, before) => {
  const selection = soleSelection(view);
  if (view.selected !== before.selected && selection?.kind === "instance") {
    useCalls.setState({ instance: selection.name });
  }
});

const maxPastCalls = 30;
let lastId = 0;

/** A simulated client is on the computer that serves it. */
const address = addressBytes("127.0.0.1");

function chosen(part: "token" | "identity") {
  if (useRun.getState().mode === "live") return undefined;
  return useHeld.getState().held.find(({ number }) => number === useCalls.getState()[part]);
}

/** Any call may lead to any sleeper. With none, it has the usual deadline. */
function deadline(): number | undefined {
  const nodes = useRun.getState().cluster?.plan.nodes ?? [];
  const deadlines = nodes.flatMap(({ sleep }) => (sleep ? deadlineFor(sleep) : []));
  return deadlines.length > 0 ? Math.max(...deadlines) : undefined;
}

export async function makeCall(request: Omit<PastCall, "id" | "token" | "result">): Promise<void> {
  const id = ++lastId;
  const held = chosen("token");
  const credentials = held && { token: held.token, identity: chosen("identity")?.token, address };
  useCalls.setState(({ past }) => ({
    past: [{ ...request, id, token: held?.number }, ...past].slice(0, maxPastCalls),
  }));
  const result = await call({
    ...request,
    ...credentials,
    procedure: request.procedure.name,
    withinMicros: deadline(),
  }).catch(messageOf);
  useCalls.setState(({ past }) => ({
    past: past.map((each) => (each.id === id ? { ...each, result } : each)),
  }));
}
