// A call of an import as an HTTP request, and its reply as a result.

import {
  encodeMessage,
  formatValue,
  isOptional,
  type Procedure,
  parseValue,
  resultFields,
  type Type,
  type Value,
  ValueError,
} from "@ambience/lidl-lang";
import {
  blanksIn,
  type CallError,
  fillBlanks,
  hasBody,
  type ImportedProcedure,
  type PlannedImport,
} from "@ambience/manifest-model";
import { importLimits } from "./limits.ts";
import { secretOf } from "./secrets.ts";

/** Its message goes to the log, so it holds nothing that was sent or received. */
export class ImportFailure extends Error {
  readonly error: CallError;

  constructor(error: CallError, why: string) {
    super(why);
    this.error = error;
  }
}

export function requestOf(
  imported: PlannedImport,
  { method, path }: ImportedProcedure,
  values: Record<string, Value>,
) {
  const filled = fillBlanks(path, ({ kind, name }) =>
    encodeURIComponent(kind === "secret" ? secretOf(name) : wordOf(values[name] ?? "")),
  );
  // No escape hides these from a server, which would take them for another resource.
  if (oddSegmentsIn(filled) > oddSegmentsIn(path)) {
    throw new ImportFailure("failed", "an argument in its path is empty, '.' or '..'");
  }
  const inPath = blanksIn(path).flatMap(({ kind, name }) => (kind === "parameter" ? name : []));
  const rest = Object.entries(values).filter(([name]) => !inPath.includes(name));
  const query = (hasBody(method) ? [] : rest).flatMap(([name, value]) =>
    [value ?? []].flat().map((item) => `${name}=${encodeURIComponent(wordOf(item))}`),
  );
  const separator = query.length === 0 ? "" : path.includes("?") ? "&" : "?";
  const url = imported.url + filled + separator + query.join("&");
  const body = hasBody(method) ? formatValue(Object.fromEntries(rest)) : undefined;
  const { urlLength, bodyBytes } = importLimits;
  if (url.length > urlLength) {
    throw new ImportFailure("too_large", `its URL would be over ${urlLength} characters`);
  }
  if (Buffer.byteLength(body ?? "") > bodyBytes) {
    throw new ImportFailure("too_large", `its body would be over ${bodyBytes} bytes`);
  }

  const headers = new Headers({ Accept: "application/json", "User-Agent": "Ambience" });
  if (body !== undefined) headers.set("Content-Type", "application/json");
  for (const { name, value } of imported.headers) {
    const fill = fillBlanks(value, (blank) =>
      blank.kind === "secret" ? secretOf(blank.name) : `{${blank.name}}`,
    );
    headers.set(name, fill);
  }
  return { url, method, headers, body };
}

const wordOf = (value: Value) =>
  typeof value === "string" ? value : formatValue(value).replaceAll('"', "");

function oddSegmentsIn(target: string): number {
  const [path = ""] = target.split("?");
  return path.split("/").filter((segment) => /^(\.|%2e){0,2}$/i.test(segment)).length;
}

/** An empty reply, as with status 204, is `true`, an empty optional or an empty struct. */
export function resultOf(procedure: Procedure, reply: string): Uint8Array {
  const { result } = procedure;
  // Whatever the server adds to its success is of no use to a procedure without a result.
  if (result.kind === "void") return encodeMessage(resultFields(procedure), { ret0: null });
  const isBool = result.kind === "scalar" && result.name === "bool";
  const blank = isBool ? "true" : isOptional(result) ? "null" : "{}";
  let value: unknown;
  try {
    value = parseValue(reply.trim() || blank);
  } catch {
    throw new ImportFailure("incompatible", "its reply is not JSON");
  }
  try {
    return encodeMessage(resultFields(procedure), { ret0: namedParts(result, value) });
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const part = error.path.length > 1 ? `'${error.path.slice(1).join(".")}' in ` : "";
    const flaw = error.message.includes("`: missing;")
      ? "is missing"
      : "does not fit its lidl type";
    throw new ImportFailure("incompatible", `${part}its reply ${flaw}`);
  }
}

/** Leaves out the fields that lidl does not name, at every depth. */
function namedParts(type: Type, value: unknown): unknown {
  if (type.kind === "ptr") return namedParts(type.target, value);
  if (type.kind === "optional") return namedParts(type.value, value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    return "element" in type ? value.map((item) => namedParts(type.element, item)) : value;
  }
  if (!("fields" in type)) return value;
  const given = new Map(Object.entries(value));
  return Object.fromEntries(
    type.fields.map(({ name, type }) => [name, namedParts(type, given.get(name))]),
  );
}
