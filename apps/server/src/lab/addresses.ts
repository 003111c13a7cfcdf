import type { AddressInfo, Server } from "node:net";
import { networkInterfaces } from "node:os";

/** A server that listens everywhere is reached at each of this machine's addresses. */
export function addressesOf(server: Server, scheme: string): [URL, ...URL[]] {
  const { address, family, port } = server.address() as AddressInfo;
  const urlOf = (host: string) => new URL(`${scheme}://${host}:${port}`);
  if (address !== "0.0.0.0" && address !== "::") {
    return [urlOf(family === "IPv6" ? `[${address}]` : address)];
  }
  const [first = urlOf("127.0.0.1"), ...rest] = Object.values(networkInterfaces())
    .flatMap((list) => list ?? [])
    .filter((each) => each.family === "IPv4" && !each.internal)
    .map((each) => urlOf(each.address));
  return [first, ...rest];
}
