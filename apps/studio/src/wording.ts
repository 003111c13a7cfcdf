// How the studio names things and writes quantities.

import type { BindingKind, Manifest, NetworkKind, Platform } from "@ambience/manifest-model";

export const bindingKinds: Record<BindingKind, string> = {
  direct: "direct",
  ipc: "IPC",
  network: "network",
};

export const networkTitles: Record<NetworkKind, string> = {
  udp: "UDP",
  websocket: "WebSocket",
  serial: "Serial",
  radio: "Radio",
  xbee: "XBee",
};

/** Such as "XBee · 5ms · 2% loss". */
export function networkFacts({ kind, settings }: Manifest["networks"][number]): string {
  const { latency, loss = "" } = settings;
  const percent = Number.parseFloat(loss) * (loss.endsWith("%") ? 1 : 100);
  const lost = percent > 0 && percent <= 100 && `${+percent.toFixed(1)}% loss`;
  return [networkTitles[kind], latency, lost].filter(Boolean).join(" · ");
}

/** What a new node or network is first called, by its platform or kind. */
export const namePrefixes: Record<string, string> = {
  browser: "tab",
  nodejs: "hub",
  linux: "linux",
  "x86-64-vm": "vm",
  udp: "lan",
  websocket: "web",
  serial: "usb",
};

/** Whether it is a board that has a real image. */
export function isBoard(platform: Platform | undefined): boolean {
  return platform?.memory !== undefined;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const [amount, unit] = bytes < 2 ** 20 ? [bytes / 2 ** 10, "KiB"] : [bytes / 2 ** 20, "MiB"];
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${unit}`;
}

export function formatDuration(micros: number): string {
  if (micros < 1000) return `${Math.round(micros)} µs`;
  if (micros < 1e6) return `${(micros / 1e3).toFixed(micros < 1e5 ? 1 : 0)} ms`;
  return `${(micros / 1e6).toFixed(2)} s`;
}

export function formatClock(micros: number): string {
  return (micros / 1e6).toFixed(3);
}

export const formatMoment = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
}).format;

/** The first of a long list of lines, and how many are left out. */
export function atMost(limit: number, lines: string[]): string[] {
  if (lines.length <= limit + 1) return lines;
  return [...lines.slice(0, limit), `and ${lines.length - limit} more`];
}

export const shortHash = (hash: string) => hash.slice(0, 12);
export const unqualified = (name: string) => name.replace(/^.*::/, "");
