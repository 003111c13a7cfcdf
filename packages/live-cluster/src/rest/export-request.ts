// The parts of a request to an export. Each throws the `Failure` that says what is wrong with it.

import type { IncomingMessage } from "node:http";
import { parseToken, type Token, TokenError } from "@ambience/caplets";
import { encodeMessage, type Procedure, parseValue, ValueError } from "@ambience/lidl-lang";
import { formatDuration, parseDuration } from "@ambience/manifest-model";
import { Failure, readBody } from "./http-server.ts";
import { exportLimits } from "./limits.ts";

export const identityHeader = "Ambience-Identity";
export const deadlineHeader = "Ambience-Within";

export function denial(status: number, reason: string, message: string): Failure {
  // RFC 6750, section 3: a challenge needs a parameter, but no token is no error.
  const code = status === 401 ? "invalid_token" : "insufficient_scope";
  const parameter = reason === "missing" ? 'realm="ambience"' : `error="${code}"`;
  const headers = { "WWW-Authenticate": `Bearer ${parameter}` };
  return new Failure(status, { error: "denied", reason, message }, headers);
}

export const badRequest = (message: string, field?: string) =>
  new Failure(400, { error: "bad_request", field, message });

export const headerOf = ({ headers }: IncomingMessage, name: string) =>
  headers[name.toLowerCase()]?.toString();

export function tokensOf(request: IncomingMessage, instance: string) {
  const [, bearer] = /^Bearer +(.+)$/i.exec(headerOf(request, "Authorization") ?? "") ?? [];
  if (bearer === undefined) {
    const message = `Send \`Authorization: Bearer TOKEN\`, with one from \`ambience token DIR ${instance}\`.`;
    throw denial(401, "missing", message);
  }
  const token = tokenFor(instance, bearer, "Authorization");
  const identity = headerOf(request, identityHeader);
  return { token, identity: identity ? tokenFor(instance, identity, identityHeader) : undefined };
}

function tokenFor(instance: string, text: string, header: string): Token {
  const token = tokenIn(text, header);
  if (token.instance === instance) return token;
  throw denial(403, "instance", `The token in ${header} is for another instance.`);
}

function tokenIn(text: string, header: string): Token {
  try {
    return parseToken(text);
  } catch (error) {
    if (!(error instanceof TokenError)) throw error;
    throw denial(401, "malformed", `In ${header}, ${error.message}.`);
  }
}

export function deadlineOf(request: IncomingMessage): number {
  const { usualDeadlineMicros, longestDeadlineMicros } = exportLimits;
  const written = headerOf(request, deadlineHeader);
  const micros = written === undefined ? usualDeadlineMicros : parseDuration(written);
  if (micros && micros <= longestDeadlineMicros) return micros;
  const longest = formatDuration(longestDeadlineMicros);
  throw badRequest(`${deadlineHeader} takes a time such as 500ms, of at most ${longest}.`);
}

/** The body is JSON whatever its Content-Type says, since `curl -d` sends a form's. */
export async function argumentsOf(request: IncomingMessage, { parameters }: Procedure) {
  const text = textOf(await readBody(request, exportLimits.bodyBytes));
  try {
    return encodeMessage(parameters, parseValue(text.trim() || "{}") as Record<string, unknown>);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    if (error.place) throw badRequest(error.message, error.place);
    throw badRequest(`The body must be a JSON object of the arguments by name: ${error.message}`);
  }
}

function textOf(body: Buffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(body);
  } catch {
    throw badRequest("The body is not UTF-8.");
  }
}
