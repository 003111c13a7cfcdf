import type { IncomingHttpHeaders } from "node:http";

/**
 * Why a request may not enter, if it may not. Any `Host` may: a page that rebinds its name to this
 * server has none of the cookies. Either scheme may, as a proxy may have ended the TLS.
 */
export function objectionTo(
  { host = "", origin }: IncomingHttpHeaders,
  publicUrl: URL | undefined,
): string | undefined {
  const name = host.toLowerCase();
  const own = [undefined, publicUrl?.origin, `https://${name}`];
  if (name !== publicUrl?.host) own.push(`http://${name}`);
  if (own.includes(origin)) return undefined;
  return "The lab answers only its own page. Behind a proxy, start it with --url.";
}
