import { resolve } from "node:path";
import type { ListenerWishes } from "@ambience/server/hub";

export interface ListenerOptions {
  host?: string;
  port?: number;
  url?: string;
  cert?: string;
  key?: string;
  forget?: boolean;
}

/** The same, as `ambience studio` takes them. */
export type HubPrefixed = {
  [Name in keyof ListenerOptions as `hub${Capitalize<Name>}`]: ListenerOptions[Name];
};

export function withoutPrefix(options: HubPrefixed): ListenerOptions {
  const { hubHost: host, hubPort: port, hubUrl: url, hubCert: cert, hubKey: key } = options;
  return { host, port, url, cert, key };
}

export function listenerWishes({ cert, key, ...rest }: ListenerOptions): ListenerWishes {
  const { host, port, url, forget } = rest;
  if (cert === undefined && key === undefined) return { host, port, url, forget };
  if (cert === undefined || key === undefined) {
    throw new Error("Give the hub both a certificate and its key, or neither.");
  }
  return { host, port, url, forget, tls: { certificate: resolve(cert), key: resolve(key) } };
}
