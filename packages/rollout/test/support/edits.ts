// A project with every kind of node, and edits with the nodes whose images they change.

import type { ProjectFiles } from "@ambience/manifest-model";
import { tickets } from "./counting.ts";

export const everyPlatform = tickets(
  `networks:
  air: { kind: radio }
  usb: { kind: serial }
  lan: { kind: udp, latency: 1ms }
nodes:
  far: { platform: nrf52840-dk, networks: [air] }
  near: { platform: nrf52840-dk, networks: [air, usb] }
  hub: { platform: nodejs, networks: [usb, lan] }
  pi: { platform: linux, networks: [lan] }
  vm: { platform: x86-64-vm, networks: { lan: { address: 10.0.0.2 } } }
groups: { g: { node: pi } }
`,
  ["p in hub > x", "q in vm > y", "x in far", "y in g"],
);

const inFile = (path: string, from: string, to: string) => (files: ProjectFiles) => {
  const text = files.get(path) ?? "";
  if (!text.includes(from)) throw new Error(`${path} lacks ${from}`);
  return new Map(files).set(path, text.replace(from, to));
};
const inManifest = (from: string, to: string) => inFile("deployment.yaml", from, to);

const edit = (title: string, apply: ReturnType<typeof inFile>, differing = "") => ({
  title,
  apply,
  differing: differing.split(" ").filter(Boolean),
});

export const edits = [
  edit("a comment in the manifest", inManifest("nodes:\n", "# All of them\n\nnodes:\n")),
  edit("a comment in a service.yaml", inFile("services/desk/service.yaml", "", "# A desk\n")),
  edit("a comment in lidl", inFile("interfaces/tickets.lidl", "Gives the", "Hands the")),
  edit("the layout", inFile("layout.json", "", "{}")),
  edit("a file that nothing includes", inFile("services/desk/README.md", "", "A desk")),
  edit("a loss, which is only simulated", inManifest("kind: radio", "kind: radio, loss: 5%")),
  edit("a cost that changes no route", inManifest("kind: serial", "kind: serial, cost: 5")),
  edit(
    "an MTU that is not the least on its route",
    inManifest("kind: serial", "kind: serial, mtu: 900"),
  ),
  edit(
    "a default that is written out",
    inManifest("in: far", "in: far, config: { fatal: 4294967295 }"),
  ),
  edit("a service's code", inFile("services/desk/desk.cpp", "25ms", "30ms"), "far pi"),
  edit("a config", inManifest("in: far", "in: far, config: { fatal: 0 }"), "far"),
  edit("a latency", inManifest("latency: 1ms", "latency: 2ms"), "vm"),
  edit("a move", inManifest("in: far", "in: pi"), "far hub near pi"),
  edit("a new client", inManifest("next: y", "next: x"), "hub near vm"),
  edit("a narrowed wire", inManifest("next: y", "next: { to: y, allow: [take] }"), "vm"),
  edit("a group's watchdog", inManifest("node: pi", "node: pi, watchdog: 3s"), "pi"),
  edit("an empty group", inManifest("groups: {", "groups: { idle: { node: hub },")),
  edit(
    "a node's security",
    inManifest("platform: linux", "platform: linux, security: { encrypt: false }"),
    "pi vm",
  ),
  edit("an export", inManifest("groups:", "exports: { y: { via: hub } }\ngroups:"), "hub"),
  edit(
    "sleep",
    inManifest("networks: [air]", "networks: [air], sleep: { every: 1s, awake: 50ms }"),
    "far hub near",
  ),
  edit("a radio's channel", inManifest("kind: radio", "kind: radio, channel: 9"), "far near"),
  edit("a VM's address", inManifest("10.0.0.2", "10.0.0.3"), "vm"),
  edit(
    "an address that a VM greets",
    inManifest("linux, networks: [lan]", "linux, networks: { lan: { address: 10.0.0.9:9000 } }"),
    "pi vm",
  ),
  edit("updates", inManifest("networks: [air]", "networks: [air], updates: true"), "far hub"),
];
