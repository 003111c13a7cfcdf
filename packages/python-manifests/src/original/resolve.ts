// From recorded calls to a deployment. As in the original, what is not placed is never checked.

import { quote } from "@ambience/manifest-model/yaml";
import type { Thing } from "../python/values.ts";
import { settingsName } from "../settings.ts";
import { type Context, didYouMean } from "./context.ts";
import { Implementations } from "./implementations.ts";
import type { Deployment, Export, Instance, Node, Unplaced } from "./model.ts";
import { Placement } from "./placement.ts";
import { Topology } from "./topology.ts";
import { Wiring } from "./wiring.ts";

/** Nothing if there are errors. `outside` has the names of the extension's imports. */
export function resolve(context: Context, outside: ReadonlySet<string>): Deployment | undefined {
  const { declared, problems, read } = context;
  const topology = new Topology(context);
  const placement = new Placement(context);
  const implementations = new Implementations(context);
  const nodes = new Map<string, Node>();
  for (const [name, call] of declared.deploys) {
    problems.attempt(() => {
      const node = topology.node(read.textOf(call, "node"));
      nodes.set(name, node);
      placement.deploy(node, call);
    });
  }
  const instances = new Map<string, Instance>();
  for (const [name, call] of declared.instances) {
    const group = placement.groupOf.get(name);
    const implementation = group && problems.attempt(() => implementations.of(call));
    if (!group || !implementation) continue;
    instances.set(name, {
      name: read.textOf(call, "name"),
      implementation,
      group,
      deps: new Map(),
    });
  }
  if (problems.failed) return undefined;

  const wiring = new Wiring(context, placement, nodes, instances);
  const unplaced: Unplaced[] = [];
  for (const [name, call] of declared.instances) {
    const instance = instances.get(name);
    if (instance) problems.attempt(() => wiring.wire(instance, call, outside));
    else unplaced.push(readUnplaced(context, implementations, call));
  }
  const exports = [...declared.exports].flatMap(([name, call]) => {
    if (declared.instances.has(name) && !instances.has(name)) return [];
    return problems.attempt(() => readExports(context, wiring, call)) ?? [];
  });
  if (problems.failed) return undefined;
  warnOfCycle(context, [...instances.values()]);
  return {
    networks: topology.networks(),
    nodes: [...nodes.values()],
    undeployed: undeployedNodes(context),
    groups: [...placement.groups.values()],
    instances: [...instances.values()],
    unplaced,
    exports,
  };
}

function readUnplaced({ problems, read }: Context, known: Implementations, call: Thing): Unplaced {
  const name = read.textOf(call, "name");
  const message = `instance ${quote(name.value)} is never placed, so it becomes a comment`;
  problems.warning(name.at, "unplaced-instance", message);
  const written = read.ifPossible(() => read.entries(read.optional(call, "deps"))) ?? [];
  const deps = written.flatMap(([slot, { value }]): [string, string][] =>
    value.kind === "str" ? [[slot.value, value.value]] : [],
  );
  return { name, implementation: read.ifPossible(() => known.of(call)), deps: new Map(deps) };
}

function undeployedNodes({ declared, problems, read }: Context): string[] {
  return [...declared.nodes].flatMap(([name, call]) => {
    if (declared.deploys.has(name)) return [];
    const message = `node ${quote(name)} has no deploy(), so it becomes a comment`;
    const hint = "with deploy(node=..., groups=[]) it could forward calls";
    problems.warning(read.textOf(call, "name").at, "undeployed-node", message, hint);
    return name;
  });
}

function readExports(context: Context, wiring: Wiring, call: Thing): Export[] {
  const { problems, read } = context;
  const instance = wiring.find(read.textOf(call, "service"));
  const { node } = instance.group;
  return read.entries(read.required(call, "networks")).flatMap(([name, given]) => {
    const link = node.links.get(name.value);
    if (link?.serves) {
      const endpoint = given.value.kind === "none" ? undefined : read.scalar(given);
      return { instance, network: link.network, endpoint, at: name.at };
    }
    const message = `node ${quote(node.name.value)} has no exporter on ${quote(name.value)}, so this export of ${quote(instance.name.value)} has no effect`;
    const near = link ? undefined : didYouMean(name.value, node.links.keys());
    problems.warning(name.at, "no-exporter", message, near ?? "add an exporter() to the node");
    return [];
  });
}

/** The original cannot start a cycle, but a project may have one. */
function warnOfCycle({ problems, names }: Context, instances: Instance[]): void {
  if (names.has(settingsName)) return;
  const done = new Set<Instance>();
  for (const root of instances) {
    const path = new Set([root]);
    const stack = [{ client: root, rest: root.deps.values() }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = done.has(top.client) ? undefined : top.rest.next().value;
      if (!next) {
        done.add(top.client);
        path.delete(top.client);
        stack.pop();
      } else if (typeof next.server === "string") continue;
      else if (path.has(next.server)) {
        const message = `${quote(top.client.name.value)} depends on ${quote(next.server.name.value)} in a cycle, which the original refuses`;
        problems.warning(
          next.at,
          "dependency-cycle",
          message,
          "here its members start in name order",
        );
      } else {
        path.add(next.server);
        stack.push({ client: next.server, rest: next.server.deps.values() });
      }
    }
  }
}
