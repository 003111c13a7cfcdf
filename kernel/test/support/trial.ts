import { readProject } from "./projects.ts";

export const seconds = (count: number) => count * 1_000_000;

/** The test project, with `front` on the node `near` and `worker` where the manifest says. */
export function trial(manifest: string, changes: Record<string, string> = {}) {
  const url = new URL("../trial-project", import.meta.url);
  return readProject(url, { "deployment.yaml": manifest, ...changes });
}

/** `near` reaches `far` through `middle`, over two networks with the same faults. */
export function placed(workerIn: string, { faults = "", platform = "nodejs" } = {}) {
  return trial(`format: 1
networks:
  first: { kind: xbee, ${faults} }
  second: { kind: ${platform === "nodejs" ? "udp" : "radio"}, ${faults} }
nodes:
  near: { platform: ${platform}, networks: [first] }
  middle: { platform: ${platform}, networks: [first, second] }
  far: { platform: ${platform}, networks: [second] }
groups:
  shared: { node: near }
  trusted: { node: far, kernel: true }
instances:
  front: { service: front, in: shared, deps: { worker: worker } }
  worker: { service: worker, in: ${workerIn}, config: { suffix: "?!" } }
`);
}

/** What `front.log_all` logs, on every platform. */
export const loggedValues = [
  "text string c true 200 -9223372036854775808 18446744073709551615",
  "17.5 0.1 0.1 -1e-7 1e21 250ms 120s too_large 1",
  "[1, 2] 3 busy 1.41421",
  "2.500000",
  `${"x".repeat(997)}...`,
];
