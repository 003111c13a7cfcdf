import { isIPv4 } from "node:net";

/** Port 0 stands for any free one. */
export interface Address {
  host: string;
  port: number;
}

const loopback = "127.0.0.1";

/** Reads `HOST:PORT`, `HOST` or `PORT`, where the host is IPv4 or `localhost`. */
export function parseAddress(written = "0"): Address | undefined {
  const bare = written.replace(/^(ws|udp):\/\/|\/$/g, "");
  const [host = "", port = "0", ...rest] = /^\d+$/.test(bare) ? ["", bare] : bare.split(":");
  if (rest.length > 0 || !/^\d{1,5}$/.test(port) || Number(port) > 65535) return undefined;
  if (host === "" || host === "localhost") return { host: loopback, port: Number(port) };
  // Neighbours send to this address, so it cannot be the one that stands for every interface.
  return isIPv4(host) && host !== "0.0.0.0" ? { host, port: Number(port) } : undefined;
}

export function formatAddress({ host, port }: Address): string {
  return `${host}:${port}`;
}
