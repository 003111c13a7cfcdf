// What every client shares: the connection, the error, and JSON that keeps every digit.

export interface ClientOptions {
  /** The export's URL, as `ambience run` prints it: `http://127.0.0.1:8080/thermostat`. */
  url: string | URL;
  /** Needed only if the URL does not end in the instance's name. */
  instance?: string;
  /** From `ambience token`. */
  token: string;
  /** An identity token, if the token names a holder. */
  identity?: string;
  /** Each call's deadline: 5,000 by default, and 60,000 at most. */
  withinMs?: number;
}

export interface CallOptions {
  /** This call's deadline. */
  withinMs?: number;
  /** Stops the waiting, though the call may still run. */
  signal?: AbortSignal;
}

/** After `timeout`, `crashed`, `unreachable` or `bad_reply`, the call may have run. */
export type ErrorName =
  | "bad_request"
  | "denied"
  | "not_found"
  | "too_large"
  | "too_many_requests"
  | "failed"
  | "incompatible"
  | "crashed"
  | "busy"
  | "timeout"
  | "unreachable"
  | "bad_reply";

/** A call that gave no result. None is ever repeated. */
export class AmbienceError extends Error {
  override readonly name = "AmbienceError";
  readonly error: ErrorName;
  /** The HTTP status, or 0 if no answer came. */
  readonly status: number;
  /** With `denied`: why, such as `expired`. */
  readonly reason: string | undefined;
  /** With `bad_request`: the argument that is wrong, such as `order.litres`. */
  readonly field: string | undefined;

  constructor(status: number, { error, message, reason, field }: Failure) {
    super(`${error}: ${message}`);
    this.error = error;
    this.status = status;
    this.reason = reason;
    this.field = field;
  }
}

interface Failure {
  error: ErrorName;
  message: string;
  reason?: string;
  field?: string;
}

/** How a result is read. */
type Shape =
  | "void"
  | "boolean"
  | "integer"
  | "bigint"
  | "float"
  | "string"
  | { optional: Shape }
  | { list: Shape; length?: number }
  | { enum: string[] }
  | { struct: [string, Shape][] }
  | { union: [string, Shape][] };

/** The export answers `timeout` itself. This much later, the client stops waiting for that. */
const graceMs = 5000;

class Connection {
  readonly #url: string;
  readonly #headers: Record<string, string>;
  readonly #withinMs: number;

  constructor({ url, instance, token, identity, withinMs = 5000 }: ClientOptions) {
    this.#url = exportUrl(new URL(url), instance);
    this.#headers = {
      "Content-Type": "application/json",
      Authorization: `Bearer ${checkedToken(token)}`,
      ...(identity ? { "Ambience-Identity": checkedToken(identity) } : {}),
    };
    this.#withinMs = withinMs;
  }

  async call<T>(procedure: string, args: object, shape: Shape, options?: CallOptions): Promise<T> {
    const { status, text } = await this.#post(procedure, formatJson(args), options);
    const body = parseJson(text);
    if (status === 200 && body !== undefined) return read(shape, body, "result") as T;
    if (isFailure(body)) throw new AmbienceError(status, body);
    const message = `${this.#url} is not an export: it answered with status ${status}.`;
    throw new AmbienceError(status, { error: "bad_reply", message });
  }

  async #post(procedure: string, body: string, options: CallOptions = {}) {
    const { withinMs = this.#withinMs, signal } = options;
    const overdue = AbortSignal.timeout(Math.ceil(withinMs) + graceMs);
    try {
      const response = await fetch(`${this.#url}/${procedure}`, {
        method: "POST",
        headers: { ...this.#headers, "Ambience-Within": `${Math.ceil(withinMs)}ms` },
        body,
        // Following a redirect could take the token to another host.
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, overdue]) : overdue,
      });
      return { status: response.status, text: await response.text() };
    } catch (thrown) {
      signal?.throwIfAborted();
      const { cause = thrown } = thrown as { cause?: unknown };
      const error = overdue.aborted ? "timeout" : "unreachable";
      throw new AmbienceError(0, { error, message: `${this.#url} gave no answer (${cause}).` });
    }
  }
}

function exportUrl({ protocol, origin, pathname }: URL, instance?: string): string {
  if (!/^https?:$/.test(protocol)) throw new TypeError("The URL must start with http or https.");
  const path = pathname.replace(/\/$/, "");
  if (instance && !path.endsWith(`/${instance}`)) return `${origin}${path}/${instance}`;
  if (path === "") throw new TypeError("Give an instance, or a URL that ends in its name.");
  return origin + path;
}

/** `fetch` would refuse a bad one too, but in a message that repeats it. */
function checkedToken(token: string | undefined): string {
  const trimmed = token?.trim() ?? "";
  if (/^[!-~]+$/.test(trimmed)) return trimmed;
  throw new TypeError("A token is one word, as `ambience token` prints it.");
}

function isFailure(body: unknown): body is Failure {
  const { error, message } = (body ?? {}) as Partial<Failure>;
  return typeof error === "string" && typeof message === "string";
}

function formatJson(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return `"${value}"`;
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  if (Array.isArray(value) || value instanceof Uint8Array) {
    return `[${Array.from(value, formatJson).join(",")}]`;
  }
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([name, member]) => `${JSON.stringify(name)}:${formatJson(member)}`);
  return `{${members.join(",")}}`;
}

/** Long integers are put in quotes first, since `JSON.parse` would round them. */
function parseJson(text: string): unknown {
  const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
  const quote = (token: string) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token);
  try {
    JSON.parse(text);
    return JSON.parse(text.replace(stringOrNumber, quote));
  } catch {
    return undefined;
  }
}

function read(shape: Shape, json: unknown, path: string): unknown {
  const value =
    typeof shape === "string" ? readScalar(shape, json) : readCompound(shape, json, path);
  if (value !== mismatch) return value;
  const message = `\`${path}\` does not fit this client's interface. Generate the client again.`;
  throw new AmbienceError(200, { error: "incompatible", message });
}

const mismatch = Symbol("mismatch");

function readScalar(shape: Shape & string, json: unknown): unknown {
  const isText = (pattern: RegExp) => typeof json === "string" && pattern.test(json);
  switch (shape) {
    case "void":
      return null;
    case "integer":
      return Number.isInteger(json) ? json : mismatch;
    case "bigint":
      return Number.isInteger(json) || isText(/^-?\d+$/) ? BigInt(json as string) : mismatch;
    case "float":
      return typeof json === "number" || isText(/^(NaN|-?Infinity|-?\d+)$/)
        ? Number(json)
        : mismatch;
    default:
      return typeof json === shape ? json : mismatch;
  }
}

function readCompound(shape: Exclude<Shape, string>, json: unknown, path: string): unknown {
  if ("optional" in shape) return (json ?? null) === null ? null : read(shape.optional, json, path);
  if ("enum" in shape) return shape.enum.includes(json as string) ? json : mismatch;
  if ("list" in shape) {
    if (!Array.isArray(json) || json.length !== (shape.length ?? json.length)) return mismatch;
    return json.map((element, index) => read(shape.list, element, `${path}[${index}]`));
  }
  if (typeof json !== "object" || json === null || Array.isArray(json)) return mismatch;
  const given = new Map(Object.entries(json));
  const members = "struct" in shape ? shape.struct : shape.union.filter(([key]) => given.has(key));
  if ("union" in shape && members.length !== 1) return mismatch;
  return Object.fromEntries(
    members.map(([name, member]) => [name, read(member, given.get(name), `${path}.${name}`)]),
  );
}

export class Client {
  protected readonly _connection: Connection;

  constructor(options: ClientOptions) {
    this._connection = new Connection(options);
  }
}
