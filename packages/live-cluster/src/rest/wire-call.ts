// A call whose arguments and result are wire messages rather than JSON, as C++ clients make.

import type { IncomingMessage } from "node:http";
import { decodeMessage, type Procedure, WireError } from "@ambience/lidl-lang";
import { badRequest, headerOf } from "./export-request.ts";
import { Failure, readBody } from "./http-server.ts";
import { exportLimits } from "./limits.ts";
import { callStatuses } from "./statuses.ts";

export const wireMediaType = "application/vnd.ambience.lidl";

/** Such bytes mean nothing under another version of the procedure, so the client names its own. */
export function isWireCall(request: IncomingMessage, { name, fingerprint }: Procedure): boolean {
  const given = headerOf(request, "Ambience-Fingerprint");
  if (given === undefined) return false;
  if (Number(given) === fingerprint) return true;
  const message = `The client has another version of \`${name}\`. Generate it again.`;
  throw new Failure(callStatuses.incompatible.status, { error: "incompatible", message });
}

export async function wireArgumentsOf(request: IncomingMessage, { parameters }: Procedure) {
  const message = new Uint8Array(await readBody(request, exportLimits.bodyBytes));
  try {
    decodeMessage(parameters, message);
    return message;
  } catch (error) {
    if (!(error instanceof WireError)) throw error;
    throw badRequest(`The body is not a message of the arguments: ${error.message}`);
  }
}
