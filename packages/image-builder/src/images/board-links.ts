import { BuildFailure, errorAt } from "../build-failure.ts";
import { named } from "../lookup.ts";
import type { NodeBuild } from "./node-parts.ts";

/** A real board drives one link, on its UART. Refuses a plan that routes over any other. */
export function consoleLinkOf({ plan, node }: NodeBuild): string | undefined {
  const used = node.links
    .map(({ network }) => named(plan.networks, network))
    .filter(({ name }) => plan.bindings.some(({ path }) => crosses(path, node.name, name)));
  const serial = (links: { name: string; kind: string }[]) =>
    links.find(({ kind }) => kind === "serial")?.name;
  const onConsole =
    serial(used) ?? serial(node.links.map(({ network }) => named(plan.networks, network)));

  const undriven = used.filter(({ name }) => name !== onConsole);
  if (undriven.length === 0) return onConsole;
  throw new BuildFailure(
    undriven.map(({ name, kind }) =>
      errorAt(
        node.location,
        "link-not-built",
        `'${node.name}' cannot use the ${kind} network '${name}' outside the simulator`,
        "a real board has one link: a serial network on its USB port",
      ),
    ),
  );
}

function crosses(path: string[], node: string, network: string): boolean {
  return path.some(
    (name, index) =>
      index % 2 === 1 && name === network && (path[index - 1] === node || path[index + 1] === node),
  );
}
