// Which instances are served as REST, where, and over which route.

import { formatHost, isLoopback, loopback, parseListeningHost } from "../address.ts";
import { ownNode, splitDevice } from "../devices/catalogue.ts";
import { compareNames } from "../names.ts";
import type { PlannedExport } from "../plan/types.ts";
import { manifestKeys } from "../project/manifest-keys.ts";
import { wholeNumber } from "../quantities.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import type { Entry } from "../yaml/tree.ts";
import { homeOf, type Placement } from "./placement.ts";
import type { Servers } from "./servers/servers.ts";
import { readVia, type Topology } from "./topology.ts";

export function planExports(
  reader: Reader,
  entries: Entry[],
  servers: Servers,
  placement: Placement,
  topology: Topology,
): PlannedExport[] {
  const { router, advise } = topology;
  const listeners = new Map<string, PlannedExport>();
  const planned = entries.flatMap((entry): PlannedExport[] => {
    const { key } = entry;
    const settings = readSettings(reader, entry, topology);
    if (splitDevice(key.text)?.node === ownNode && !topology.nodes.has(ownNode)) {
      const message = `an export has no node of its own for '${ownNode}' to stand for`;
      return reader.error(key, "unknown-node", message, "name the device's node") ?? [];
    }
    const server = servers.find(key, ownNode);
    const home = server && homeOf(placement, server.name);
    if (!settings || home === undefined) return [];
    const { via } = settings;
    const path = via === home ? [via] : router.routesTo(home, [via]).get(via);
    if (!path) {
      const message = `no route from node ${quote(via)} to its export ${quote(key.text)} on node ${quote(home)}`;
      if (topology.complete) reader.error(key, "no-route", message, advise(via, home));
      return [];
    }
    const exported = { instance: key.text, ...settings, path, location: reader.locate(key) };
    if (exported.port !== 0) claimPort(reader, entry, exported, listeners);
    return [exported];
  });
  return planned.sort((a, b) => compareNames(a.instance, b.instance));
}

function readSettings(reader: Reader, entry: Entry, topology: Topology) {
  const fields = reader.fields(entry, manifestKeys.export, ["via"]);
  const via = readVia(reader, fields.via, topology);
  const port = reader.quantity(fields.port, wholeNumber(0, 65_535)) ?? 0;
  const expected = "an IP address without a port, such as 0.0.0.0";
  const address = reader.parsed(fields.address, expected, parseListeningHost) ?? loopback;
  const tls = readTls(reader, fields.tls);
  if (fields.address && !fields.tls && !isLoopback(address)) {
    const message = `without 'tls', anyone on the network can read the tokens sent to ${quote(entry.key.text)}`;
    const hint = "add 'tls: { certificate: FILE, key: FILE }', or leave 'address' out";
    reader.warning(fields.address.value, "tokens-in-clear", message, hint);
  }
  return via === undefined ? undefined : { via, address, port, ...(tls && { tls }) };
}

function readTls(reader: Reader, entry: Entry | undefined): PlannedExport["tls"] {
  const fields = reader.fields(entry, manifestKeys.tls, manifestKeys.tls);
  const [certificate, key] = manifestKeys.tls.map((name) => {
    const path = reader.scalar(fields[name], "the path of a file");
    // No file of a project ends so, which keeps a key out of zips, the history and the page.
    if (!path || /^\P{Cc}+\.(pem|key|crt|cer)$/iu.test(path.text)) return path?.text;
    // It is not quoted, as it may be the key itself.
    const message = `'${name}' must be the path of a .pem, .key, .crt or .cer file`;
    const hint = `keep the file where git ignores it, such as .ambience/${name}.pem`;
    return reader.error(path, "bad-value", message, hint);
  });
  return certificate && key ? { certificate, key } : undefined;
}

/** A live cluster's nodes share one machine, so two of them cannot have one port. */
function claimPort(
  reader: Reader,
  { key }: Entry,
  exported: PlannedExport,
  listeners: Map<string, PlannedExport>,
): void {
  const place = `${formatHost(exported.address)}:${exported.port}`;
  const first = listeners.get(place) ?? exported;
  listeners.set(place, first);
  const both = `${quote(exported.instance)} and ${quote(first.instance)} share ${place}`;
  if (first.via !== exported.via) {
    const hint = "give them one 'via', or two ports";
    reader.error(key, "port-clash", `${both}, but go via different nodes`, hint);
  } else if (JSON.stringify(first.tls) !== JSON.stringify(exported.tls)) {
    const hint = "give them the same 'tls', or two ports";
    reader.error(key, "port-clash", `${both}, but differ in 'tls'`, hint);
  }
}
