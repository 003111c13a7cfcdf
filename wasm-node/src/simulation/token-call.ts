// A call as a REST client would make it, for trying tokens out in a simulation.

import { credentialsFor, refusals, type Token } from "@ambience/caplets";
import { encodeMessage } from "@ambience/lidl-lang";
import { idOf } from "@ambience/manifest-model";
import type { CallOutcome, CallRequest } from "../cluster.ts";
import type { GuestCall, HostAnswer } from "../host/gateway.ts";
import { DEFAULT_DEADLINE_MICROS, findCalled } from "../owner/calls.ts";
import type { ClusterView } from "../owner/cluster-view.ts";
import { readResult } from "../results.ts";

export interface TokenCall extends CallRequest {
  token: Token;
  identity?: Token;
  /** The client's, as 16 bytes. */
  address?: Uint8Array;
}

export type TokenOutcome = CallOutcome & { refusal?: (typeof refusals)[number] };

/** It enters at the node that exports the instance, or else at the instance's own. */
export function prepareTokenCall(view: ClusterView, request: TokenCall) {
  const { instance, procedure } = findCalled(view, request);
  const node = view.exporterOf(instance.name) ?? instance.node;
  const asked = {
    instance: instance.id,
    procedure: procedure.fingerprint,
    arguments: encodeMessage(procedure.parameters, request.with),
  };
  const call: GuestCall = {
    ...asked,
    credentials: credentialsFor(
      request.token,
      { ...asked, sourceNode: idOf(node) },
      request.identity,
    ),
    address: request.address,
    withinMicros: request.withinMicros ?? DEFAULT_DEADLINE_MICROS,
  };
  const outcomeOf = (answer: HostAnswer, micros: number): TokenOutcome => {
    if (!answer.ok) {
      return { ok: false, error: answer.error, micros, refusal: refusals[answer.refusal ?? -1] };
    }
    const value = readResult(procedure, answer.result);
    return value === undefined
      ? { ok: false, error: "failed", micros }
      : { ok: true, value, micros };
  };
  return { node, call, outcomeOf };
}
