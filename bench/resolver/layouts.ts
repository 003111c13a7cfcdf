// The example's cache between a client and two zones, in each layout that is compared.

import type { ProjectFiles } from "@ambience/manifest-model";
import { edited, readProject } from "../harness/project.ts";

export interface Layout {
  model: "coroutines" | "fibers";
  /** Which of the three are outside the cache's group. */
  apart: ("client" | "zones")[];
  /** Half of the names by default, so that half of the requests miss. */
  capacity?: number;
  platform?: string;
}

const CACHE = "services/cache/cache.cpp";

const hostsOf = (block: string, ...names: string[]) =>
  names.map((name, at) => ({ name: `${name}.test`, address: block && `${block}.${at + 1}` }));
const east = hostsOf("192.0.2", "apple", "cherry", "pear", "plum");
const west = hostsOf("198.51.100", "dock", "ferry", "pier", "tug");
const hosts = [...east, ...west, ...hostsOf("", "moon", "mars")];

/** The same source, but for how it waits. */
function onFibers(files: ProjectFiles): Map<string, string> {
  const plain = "static constexpr std::size_t fiber_stack = ae::default_fiber_stack; ae::result";
  const declared = edited(files, CACHE, "ae::task", plain);
  const waiting = edited(declared, CACHE, /co_await (.*);/g, "*ae::wait($1);");
  return edited(waiting, CACHE, /co_return/g, "return");
}

export async function projectIn(layout: Layout): Promise<ProjectFiles> {
  const { model, apart, capacity = hosts.length / 2, platform = "linux" } = layout;
  const groupOf = (part: "client" | "zones") => (apart.includes(part) ? part : "resolver");
  const groups = ["resolver", ...apart].map((name) => [name, { node: "host", memory: "64MiB" }]);
  const manifest = {
    format: 1,
    nodes: { host: { platform } },
    groups: Object.fromEntries(groups),
    instances: {
      asker: {
        service: "asker",
        in: groupOf("client"),
        deps: { resolver: "cache" },
        config: { hosts },
      },
      cache: {
        service: "cache",
        in: "resolver",
        deps: { east: "east", west: "west" },
        config: { capacity },
      },
      east: { service: "half", in: groupOf("zones"), config: { hosts: east } },
      west: { service: "half", in: groupOf("zones"), config: { hosts: west } },
    },
  };
  const files = new Map([
    ...(await readProject("examples/resolver")),
    ...(await readProject("bench/resolver/project")),
    ["deployment.yaml", JSON.stringify(manifest)],
  ]);
  return model === "fibers" ? onFibers(files) : files;
}
