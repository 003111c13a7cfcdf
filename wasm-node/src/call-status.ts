// `status` in kernel/base/status.hpp: 0, or else an error's number.

import { type CallError, callErrors } from "@ambience/manifest-model";

/** Undefined for a success. */
export function errorOf(status: number): CallError | undefined {
  return status === 0 ? undefined : (callErrors[status - 1] ?? "failed");
}

export function statusOf(error: CallError | undefined): number {
  return error === undefined ? 0 : callErrors.indexOf(error) + 1;
}
