// Where the hub listens for its agents. `listener.json` remembers it, as agents dial nowhere else.

import { isIP, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { z } from "zod";
import { KeptFile } from "../records/kept-file.ts";

const listenerSettings = z.object({
  /** An IP address. */
  host: z.string(),
  port: z.int().min(0).max(65535),
  /** What agents dial, if it is not `host` and `port`. */
  url: z.string().optional(),
  /** The user's own PEM files, as absolute paths. */
  tls: z.object({ certificate: z.string(), key: z.string() }).optional(),
});
export type ListenerSettings = z.infer<typeof listenerSettings>;

/** What is left out stays as it was. A `port` of 0 is any free one, unless one is remembered. */
export type ListenerWishes = Partial<ListenerSettings> & { forget?: boolean };

export const usualHost = "127.0.0.1";
export const usualPort = 7422;

export const settingsFileName = "listener.json";
export const settingsFile = (hubFolder: string) =>
  new KeptFile(hubFolder, settingsFileName, listenerSettings);

export function urlOf({ host, port, url }: ListenerSettings, cards = networkInterfaces): string {
  if (url !== undefined) return url;
  const isEverywhere = host === "0.0.0.0" || host === "::";
  const address = isEverywhere
    ? Object.values(cards())
        .flat()
        .find((card) => card?.family === "IPv4" && !card.internal)?.address
    : host;
  if (address === undefined || !isIP(address)) {
    throw new Error(
      "Give the hub the URL that agents are to dial: it cannot tell its own address.",
    );
  }
  return `https://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}
