import { printJson, printTable } from "../output.ts";
import { type ProjectOptions, planProject } from "../project.ts";

export async function plan(
  dir: string | undefined,
  options: ProjectOptions & { json?: boolean },
): Promise<void> {
  const { bindings, groups } = (await planProject(dir, options)).plan;
  if (options.json) {
    return printJson({
      bindings,
      groups: groups.map(({ name, node, kernel, instances }) => ({
        name,
        node,
        kernel,
        instances,
      })),
    });
  }
  printTable([
    ["GROUP", "NODE", "INSTANCES"],
    ...groups.map(({ name, node, kernel, instances }) => [
      kernel ? `${name} (kernel)` : name,
      node,
      instances.join(", "),
    ]),
  ]);
  console.log();
  printTable([
    ["CLIENT", "SERVER", "KIND", "PATH"],
    ...bindings.map(({ client, slot, server, kind, path }) => [
      `${client}.${slot}`,
      server,
      kind,
      path.join(" > "),
    ]),
  ]);
}
