// What a link's `address` means on a network of sockets.

import type { PlannedNode } from "./plan/types.ts";
import { hasOwnIpStack } from "./platforms.ts";

/** Port 0 stands for any free one. */
export interface Address {
  host: string;
  port: number;
}

export const loopback = "127.0.0.1";
/** Where a board is looked for if DHCP gives it its address. */
export const everyHost = "255.255.255.255";
/** What one Ethernet frame holds, for a board joins no IP fragments. */
export const largestBoardDatagram = 1472;
const boardPort = 7421;

const ipv4 = /^((25[0-5]|(2[0-4]|1\d|[1-9]?)\d)(\.(?!$)|$)){4}$/;

/** Reads `HOST:PORT`, `HOST` or `PORT`, where the host is IPv4 or `localhost`. */
export function parseAddress(written = "0"): Address | undefined {
  const bare = written.replace(/^(ws|udp):\/\/|\/$/g, "");
  const [host = "", port = "0", ...rest] = /^\d+$/.test(bare) ? ["", bare] : bare.split(":");
  if (rest.length > 0 || !/^\d{1,5}$/.test(port) || Number(port) > 65535) return undefined;
  if (host === "" || host === "localhost") return { host: loopback, port: Number(port) };
  // Neighbours send to this address, so it must be one host's: not "any", multicast or broadcast.
  const first = Number.parseInt(host, 10);
  return ipv4.test(host) && first > 0 && first < 224 ? { host, port: Number(port) } : undefined;
}

export function formatAddress({ host, port }: Address): string {
  return `${host}:${port}`;
}

/** Where a server may listen: `localhost`, or any IPv4 or IPv6 address. */
export function parseListeningHost(written: string): string | undefined {
  if (written === "localhost") return loopback;
  if (ipv4.test(written)) return written;
  const url = `http://[${written.replace(/^\[(.*)\]$/, "$1")}]`;
  const isIpv6 = /^[\da-f:.[\]]+$/i.test(written) && URL.canParse(url);
  return isIpv6 ? new URL(url).hostname.slice(1, -1) : undefined;
}

/** As in a URL. */
export const formatHost = (host: string) => (host.includes(":") ? `[${host}]` : host);

export function isLoopback(host: string): boolean {
  return /^(127(\.\d+){3}|localhost|\[?::1\]?)$/.test(host);
}

/** 10.0.0.1 is 0x0a000001. */
export function hostNumber(host: string): number {
  return host.split(".").reduce((number, part) => number * 256 + Number(part), 0);
}

/** Where other machines can greet the node, if the manifest alone tells. */
export function lanAddressOf(node: PlannedNode, network: string): Address | undefined {
  const written = parseAddress(node.links.find((link) => link.network === network)?.address);
  if (!written) return undefined;
  const { host, port } = written;
  if (!hasOwnIpStack(node.platform)) return isLoopback(host) || port === 0 ? undefined : written;
  return { host: isLoopback(host) ? everyHost : host, port: port || boardPort };
}
