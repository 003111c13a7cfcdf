/** A request that cannot be met, with a message fit for the user and its HTTP status. */
export class Refusal extends Error {
  readonly statusCode: number;
  readonly headers: Record<string, string>;

  constructor(statusCode: number, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.statusCode = statusCode;
    this.headers = headers;
  }
}

/** HTTP requires a 401 to name a way to authenticate. */
export function unauthenticated(scheme: "Bearer" | "Cookie", message: string): Refusal {
  return new Refusal(401, message, { "WWW-Authenticate": `${scheme} realm="ambience"` });
}

export function tooSoon(reason: string, waitMillis: number): Refusal {
  const seconds = String(Math.ceil(waitMillis / 1000));
  return new Refusal(429, `${reason} Try again in ${seconds} s.`, { "Retry-After": seconds });
}
