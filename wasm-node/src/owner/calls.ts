// From a call as people write it to the command that makes it.

import { encodeMessage } from "@ambience/lidl-lang";
import { findProcedure } from "@ambience/manifest-model";
import type { CallRequest } from "../cluster.ts";
import { readResult } from "../results.ts";
import type { ClusterView } from "./cluster-view.ts";
import { callMessage } from "./commands.ts";

export const DEFAULT_DEADLINE_MICROS = 5_000_000;

export function findCalled(view: ClusterView, request: CallRequest) {
  const { plan, instance } = view.find(request.instance) ?? {};
  const procedure = plan && findProcedure(plan, request.instance, request.procedure);
  if (!instance || !procedure) {
    throw new Error(`There is no procedure ${request.instance}.${request.procedure}.`);
  }
  return { instance, procedure };
}

export function callCommand(view: ClusterView, request: CallRequest, id: number) {
  const { instance, procedure } = findCalled(view, request);
  const client = view.clientFor(request);
  if (request.as !== undefined && !client) throw new Error(`There is no instance ${request.as}.`);
  const payload = encodeMessage(procedure.parameters, request.with);
  const target = { instance: instance.id, procedure: procedure.fingerprint, client: client?.id };
  return {
    node: (client ?? instance).node,
    withinMicros: request.withinMicros ?? DEFAULT_DEADLINE_MICROS,
    write: (leftMicros: number) => callMessage(id, target, leftMicros, payload),
    read: (result: Uint8Array) => readResult(procedure, result),
  };
}
