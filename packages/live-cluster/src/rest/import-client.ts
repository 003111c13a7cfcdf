// Makes a node's calls to outside REST services.

import { errorCode } from "@ambience/basics";
import { decodeMessage, WireError } from "@ambience/lidl-lang";
import type { Plan } from "@ambience/manifest-model";
import { findImported, type HostAnswer, type HostCall } from "@ambience/wasm-node";
import { ImportFailure, requestOf, resultOf } from "./import-request.ts";
import { importLimits } from "./limits.ts";
import { callErrorOf } from "./statuses.ts";

export function importClient(plan: Plan): (call: HostCall) => Promise<HostAnswer> {
  /** By import. */
  const openCalls = new Map<number, number>();
  return async (call) => {
    const found = findImported(plan, call);
    if (!found) return { ok: false, error: "incompatible" };
    const { imported, procedure, request } = found;
    const count = (change: number) => {
      const total = (openCalls.get(call.instance) ?? 0) + change;
      openCalls.set(call.instance, total);
      return total;
    };
    try {
      if (count(1) > importLimits.openCalls) {
        throw new ImportFailure("busy", `${importLimits.openCalls} calls are open already`);
      }
      const values = decodeMessage(procedure.parameters, call.arguments);
      const reply = await exchange(requestOf(imported, request, values), call.withinMicros);
      return { ok: true, result: resultOf(procedure, reply) };
    } catch (thrown) {
      const { error, message } = failureOf(thrown);
      return { ok: false, error, why: `${procedure.name} ended in ${error}: ${message}.` };
    } finally {
      count(-1);
    }
  };
}

async function exchange({ url, ...request }: ReturnType<typeof requestOf>, withinMicros: number) {
  const millis = Math.min(Math.ceil(withinMicros / 1000), importLimits.longestMillis);
  const signal = AbortSignal.timeout(millis);
  // A redirect could take the import's secrets to a host that the manifest does not name.
  const response = await fetch(url, { ...request, redirect: "manual", signal });
  if (response.ok) return readReply(response);
  await response.body?.cancel();
  const { status } = response;
  const advice = status < 400 ? ", and an import follows no redirect" : "";
  throw new ImportFailure(
    callErrorOf(status),
    `the server answered with status ${status}${advice}`,
  );
}

async function readReply({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > importLimits.bodyBytes) {
      throw new ImportFailure("too_large", `its reply is over ${importLimits.bodyBytes} bytes`);
    }
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new ImportFailure("incompatible", "its reply is not UTF-8");
  }
}

/** Only an error's code is repeated, as its message may quote a URL or a header. */
function failureOf(thrown: unknown): ImportFailure {
  if (thrown instanceof ImportFailure) return thrown;
  if (thrown instanceof WireError) {
    return new ImportFailure("incompatible", "its arguments are malformed");
  }
  const { name, cause } = thrown as Error;
  const code = errorCode(cause) ?? "";
  if (name === "TimeoutError" || /TIME(D)?OUT/.test(code)) {
    return new ImportFailure("timeout", "the server did not answer in time");
  }
  // As with a crash, the call may have run.
  if (/^(UND_ERR_SOCKET|ECONNRESET|EPIPE)$/.test(code)) {
    return new ImportFailure("crashed", "the server hung up");
  }
  return new ImportFailure("failed", `the server cannot be reached${code && ` (${code})`}`);
}
