// The host's side of kernel/ports/wasm/gateway.hpp: calls from guests, and calls to imports.

import type { CallError, Plan } from "@ambience/manifest-model";
import { errorOf } from "../call-status.ts";

/** Instances and procedures go by their ids. */
export interface HostCall {
  instance: number;
  procedure: number;
  arguments: Uint8Array;
  withinMicros: number;
}

/** A call from outside the cluster. The node that serves it judges its credentials. */
export interface GuestCall extends HostCall {
  credentials: Uint8Array;
  /** The client's, as 16 bytes. */
  address?: Uint8Array;
}

/**
 * `refusal` is why a guest's call was `denied`, as an index into `refusals`. `why` is for the log
 * of an import that failed.
 */
export type HostAnswer =
  | { ok: true; result: Uint8Array }
  | { ok: false; error: CallError; refusal?: number; why?: string };

/** `guest_record` in kernel/node/guard.hpp. */
const GUEST_RECORD_BYTES = 24;

export function guestMessage(call: GuestCall, unixSeconds: number): Uint8Array {
  const recordAt = call.arguments.length + call.credentials.length;
  const message = new Uint8Array(recordAt + GUEST_RECORD_BYTES);
  const record = new DataView(message.buffer, recordAt);
  message.set(call.arguments);
  message.set(call.credentials, call.arguments.length);
  record.setUint32(0, unixSeconds, true);
  record.setUint32(4, call.address?.length ?? 0, true);
  message.set(call.address ?? [], recordAt + 8);
  return message;
}

export function answerOf(status: number, result: Uint8Array): HostAnswer {
  const error = errorOf(status);
  if (!error) return { ok: true, result };
  return error === "denied" && result.length === 1
    ? { ok: false, error, refusal: result[0] }
    : { ok: false, error };
}

/** The import that a call is for, with the procedure in lidl and as a request. */
export function findImported(plan: Plan, call: HostCall) {
  const { imported, service } = plan.instances.find(({ id }) => id === call.instance) ?? {};
  const procedure = plan.services
    .find(({ name }) => name === service)
    ?.implements.procedures.find(({ fingerprint }) => fingerprint === call.procedure);
  const request = imported?.procedures.find(({ name }) => name === procedure?.name);
  return imported && procedure && request && { imported, procedure, request };
}
