import { groupBy } from "@ambience/basics";
import { encodeMessage, type Interface, ValueError } from "@ambience/lidl-lang";
import { deviceKinds } from "../devices/kinds.ts";
import { driverServices, kernelDefinitions } from "../library/library.ts";
import { idOf, inNameOrder } from "../names.ts";
import type { Binding, Plan, PlannedGroup, PlannedInstance } from "../plan/types.ts";
import type { WrittenInstance, WrittenManifest } from "../project/manifest.ts";
import type { Interfaces, Service, Services } from "../project/services.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import { blankAt, type Scalar } from "../yaml/tree.ts";
import { readFields } from "../yaml/values.ts";
import { checkEnforcement } from "./access/enforcement.ts";
import { planFacts } from "./access/facts.ts";
import { bind } from "./bindings.ts";
import { planExports } from "./exports.ts";
import { type Placement, place, withDevices, withUnbuilt } from "./placement.ts";
import { Devices } from "./servers/devices.ts";
import { type Import, planImport } from "./servers/imports.ts";
import { KernelInstances } from "./servers/kernel-instances.ts";
import { Servers } from "./servers/servers.ts";
import { checkStores } from "./servers/stores.ts";
import { withHolders } from "./sleep.ts";
import { startOrder } from "./start-order.ts";
import { planTopology } from "./topology.ts";
import { planUpdates } from "./updates.ts";
import { checkWires } from "./wiring.ts";

/** Plans all that it can. The plan is whole only if nothing was reported. */
export function planManifest(
  reader: Reader,
  manifest: WrittenManifest,
  services: Services,
  interfaces: Interfaces,
  wantedDevices: string[],
): Plan {
  const topology = planTopology(reader, manifest);
  const imports = manifest.imports.flatMap(
    (each) => planImport(reader, each, interfaces, topology) ?? [],
  );
  const imported = imports.map(({ instance }) => instance);
  const written = withUnbuilt(place(reader, manifest, topology), imported);
  const devices = new Devices(reader, manifest.nodes, topology, wantedDevices);
  const inKernel = new KernelInstances(reader, topology);
  const servers = new Servers(reader, interfacesOf(manifest, services, imports), devices, inKernel);
  const facts = planFacts(reader, manifest.nodes, servers, written);
  const surroundings = { servers, placement: written, facts };
  const wires = checkWires(reader, manifest.instances, services, surroundings);
  const exports = planExports(reader, manifest.exports, servers, written, topology);
  const setUp = devices.setUp();
  const drivers = setUp.map(({ instance }) => instance);
  const placement = withUnbuilt(withDevices(written, drivers), inKernel.named());
  const bindings = bind(reader, wires, placement, topology);
  const instances = manifest.instances.flatMap(
    (instance) => planInstance(reader, instance, services, placement) ?? [],
  );
  checkIds(reader, manifest.nodes);
  checkIds(reader, [...manifest.instances, ...manifest.imports, ...setUp]);
  checkEnforcement(reader, wires, placement);
  const updates = planUpdates(reader, manifest.nodes, topology);
  const networks = inNameOrder(topology.networks.values());
  const unheld = inNameOrder(topology.soundNodes).map((node) => {
    const own = facts.get(node.name);
    const route = updates.get(node.name);
    return { ...node, ...(own?.length && { facts: own }), ...(route && { updates: route }) };
  });
  const nodes = withHolders({ networks, nodes: unheld, bindings, exports });
  const served = [...instances, ...drivers, ...inKernel.plan(nodes)];
  const used = new Set(served.map(({ service }) => service));
  const known = [...services.values(), ...Object.values(driverServices)]
    .flatMap((each) => each?.definition ?? [])
    .concat([...kernelDefinitions.values()]);
  const plan: Plan = {
    networks,
    nodes,
    groups: orderGroups(placement, bindings),
    instances: inNameOrder([...served, ...imported]),
    bindings,
    exports,
    services: inNameOrder([
      ...known.filter(({ name }) => used.has(name)),
      ...imports.map(({ service }) => service),
    ]),
  };
  checkStores(reader, manifest.instances, plan);
  return plan;
}

function interfacesOf(manifest: WrittenManifest, services: Services, imports: Import[]) {
  return new Map<string, Interface | undefined>([
    ...manifest.imports.map(({ name }) => [name.text, undefined] as const),
    ...imports.map(({ instance, service }) => [instance.name, service.implements] as const),
    ...manifest.instances.map(
      ({ name, service }) =>
        [name.text, services.get(service.text)?.definition.implements] as const,
    ),
  ]);
}

function planInstance(
  reader: Reader,
  instance: WrittenInstance,
  services: Services,
  { groupOf }: Placement,
): PlannedInstance | undefined {
  const name = instance.name.text;
  const service = instance.service.text;
  if (!services.has(service)) {
    if (deviceKinds.some((kind) => kind === service)) {
      const hint = `a device needs no instance: wire a slot to 'NODE.${service}', or list it under the node's 'devices'`;
      return reader.unknown(instance.service, "service", [], hint);
    }
    const create = `a service is a folder with services/${service}/service.yaml and a .cpp file`;
    return reader.unknown(instance.service, "service", services.keys(), create);
  }
  const found = services.get(service);
  const config = found && encodeConfig(reader, instance, found);
  const group = groupOf.get(name);
  if (!config || !group) return undefined;
  const location = reader.locate(instance.name);
  return { name, id: idOf(name), service, group: group.name, node: group.node, config, location };
}

function encodeConfig(reader: Reader, instance: WrittenInstance, service: Service) {
  const fields = service.definition.config;
  const value = instance.config?.value ?? blankAt(instance.name);
  const entry = { key: instance.name, value };
  const values = readFields(reader, entry, fields, "config field", service.defaults);
  try {
    return values && Array.from(encodeMessage(fields, values));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    return reader.error(value, "bad-value", `bad config: ${error.message}`);
  }
}

function checkIds(reader: Reader, entities: { name: Scalar }[]): void {
  for (const [first, second] of groupBy(entities, ({ name }) => idOf(name.text)).values()) {
    if (!first || !second) continue;
    const [name, other] = [quote(second.name.text), quote(first.name.text)];
    const [code, message] =
      name === other
        ? ["name-clash", `${name} names both an instance and an import`]
        : ["id-collision", `${name} and ${other} happen to hash to the same 32-bit id`];
    reader.error(second.name, code, message, "rename one of them");
  }
}

/** Only wires within a node count, so that a change elsewhere leaves a node's image as it was. */
function orderGroups({ groups, groupOf }: Placement, bindings: Binding[]): PlannedGroup[] {
  const groupName = (instance: string) => groupOf.get(instance)?.name ?? "";
  const local = bindings.filter(({ kind }) => kind !== "network");
  const instanceOrder = startOrder(
    groupOf.keys(),
    local.map(({ client, server }) => [client, server]),
  );
  const members = groupBy(instanceOrder, groupName);
  const byName = new Map(groups.map((group) => [group.name, group]));
  const groupOrder = startOrder(
    byName.keys(),
    local.map(({ client, server }) => [groupName(client), groupName(server)]),
  );
  return groupOrder
    .flatMap((name) => byName.get(name) ?? [])
    .map((group) => ({ ...group, instances: members.get(group.name) ?? [] }));
}
