import { type ProjectOptions, planProject } from "../arguments/project.ts";
import { printJson, printTable } from "../output.ts";

export async function plan(
  dir: string | undefined,
  options: ProjectOptions & { json?: boolean },
): Promise<void> {
  const { bindings, groups, instances } = (await planProject(dir, options)).plan;
  const devices = instances.flatMap(({ name, node, device }) =>
    device ? { name, node, kind: device.kind, pins: device.pins.map((pin) => pin.name) } : [],
  );
  if (options.json) {
    return printJson({
      bindings,
      groups: groups.map(({ name, node, kernel, instances }) => ({
        name,
        node,
        kernel,
        instances,
      })),
      ...(devices.length > 0 && { devices }),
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
  if (devices.length === 0) return;
  console.log();
  printTable([
    ["DEVICE", "KIND", "PINS"],
    ...devices.map(({ name, kind, pins }) => [name, kind, pins.join(", ")]),
  ]);
}
