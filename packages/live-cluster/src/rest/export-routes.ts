// An HTTP request as a guest's call. The node that serves the call judges its token.

import type { IncomingMessage } from "node:http";
import { addressBytes, credentialsFor, refusals } from "@ambience/caplets";
import { formatValue, type Interface, nearest, type Procedure } from "@ambience/lidl-lang";
import { idOf, type Plan, type PlannedExport } from "@ambience/manifest-model";
import { type GuestCall, type HostAnswer, readResult } from "@ambience/wasm-node";
import { argumentsOf, deadlineOf, denial, tokensOf } from "./export-request.ts";
import { Failure, type Reply } from "./http-server.ts";
import { openApiDocument } from "./openapi.ts";
import { callStatuses } from "./statuses.ts";
import { isWireCall, wireArgumentsOf, wireMediaType } from "./wire-call.ts";

export type CallAsGuest = (call: GuestCall) => Promise<HostAnswer>;

type Served = ReadonlyMap<string, Interface>;

const documentPath = "/openapi.json";

export function exportRoutes(
  plan: Plan,
  node: string,
  exports: PlannedExport[],
  callAsGuest: CallAsGuest,
): (request: IncomingMessage) => Promise<Reply> {
  const served = interfacesOf(plan, exports);
  const document = openApiDocument(node, served);
  return async (request) => {
    const [path = ""] = (request.url ?? "").split("?");
    if (path === documentPath) {
      requireMethod(request, "GET", "HEAD");
      return { status: 200, body: document };
    }
    const { instance, procedure } = targetOf(path, served);
    requireMethod(request, "POST");
    const { token, identity } = tokensOf(request, instance);
    const withinMicros = deadlineOf(request);
    const isWire = isWireCall(request, procedure);
    const call = {
      instance: idOf(instance),
      procedure: procedure.fingerprint,
      arguments: await (isWire ? wireArgumentsOf : argumentsOf)(request, procedure),
    };
    const credentials = credentialsFor(token, { ...call, sourceNode: idOf(node) }, identity);
    const address = addressBytes(request.socket.remoteAddress ?? "");
    const answer = await callAsGuest({ ...call, credentials, address, withinMicros });
    return replyOf(procedure, answer, isWire);
  };
}

function interfacesOf({ instances, services }: Plan, exports: PlannedExport[]): Served {
  return new Map(
    exports.flatMap(({ instance }) => {
      const service = instances.find(({ name }) => name === instance)?.service;
      const provided = services.find(({ name }) => name === service)?.implements;
      return provided ? [[instance, provided] as const] : [];
    }),
  );
}

function targetOf(path: string, served: Served) {
  const [, instance = "", name = ""] = /^\/([^/]+)\/([^/]+)$/.exec(path) ?? [];
  const procedures = served.get(instance)?.procedures;
  const procedure = procedures?.find((each) => each.name === name);
  if (procedure) return { instance, procedure };
  const near =
    procedures &&
    nearest(
      name,
      procedures.map((each) => each.name),
    );
  const advice = near ? `Did you mean /${instance}/${near}?` : `${documentPath} lists them.`;
  throw new Failure(404, { error: "not_found", message: `There is no such procedure. ${advice}` });
}

function requireMethod({ method = "" }: IncomingMessage, ...allowed: string[]): void {
  if (allowed.includes(method)) return;
  const body = { error: "method_not_allowed", message: `This path takes ${allowed[0]}.` };
  throw new Failure(405, body, { Allow: allowed.join(", ") });
}

function replyOf(procedure: Procedure, answer: HostAnswer, isWire: boolean): Reply {
  const value = answer.ok ? readResult(procedure, answer.result) : undefined;
  if (answer.ok && value !== undefined) {
    if (!isWire) return { status: 200, body: formatValue(value) };
    return { status: 200, body: answer.result, headers: { "Content-Type": wireMediaType } };
  }
  const refusal = answer.ok ? undefined : refusals[answer.refusal ?? 0];
  if (refusal && refusal.name !== "none") {
    return denial(refusal.status, refusal.name, refusal.sentence).reply;
  }
  const error = answer.ok ? "failed" : answer.error;
  const { status, meaning } = callStatuses[error];
  // With no refusal, a better token would not help.
  if (error === "denied") {
    const message =
      "The token is good, but the service or something that it calls denied the call.";
    return new Failure(status, { error, reason: "service", message }).reply;
  }
  return new Failure(status, { error, message: `${meaning}.` }).reply;
}
