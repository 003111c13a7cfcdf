// The fields of groups, instances and the wires between them.

import { type Field as ConfigField, typeName } from "@ambience/lidl-lang";
import {
  type Entity,
  libraryServices,
  type Manifest,
  nodeOf,
  ownNode,
  type PastePlace,
  serviceOf,
  splitDevice,
} from "@ambience/manifest-model";
import { choicesOf, readText, textOf, valueAt } from "../call/values.ts";
import { slotsOf } from "../canvas/layout/groups.ts";
import type { Model } from "../project/project.ts";
import { bindingOf, needOf, serversFor } from "../project/wiring.ts";
import { unqualified } from "../wording.ts";
import { type Field, type Place, type Section, setting, textField } from "./fields.ts";
import { exportFields } from "./rest-fields.ts";

type Group = Manifest["groups"][number];
type Instance = Manifest["instances"][number];

export function groupSections({ nodes }: Manifest, group: Group): Section[] {
  const entity: Entity = { kind: "group", name: group.name };
  const fields: Field[] = [
    {
      control: "choice",
      label: "Runs on",
      value: group.node,
      options: nodes.map(({ name }) => name),
      change: (node) => [{ type: "move-group", group: group.name, node }],
    },
    {
      control: "check",
      label: "In the kernel",
      value: group.kernel,
      change: (on) => setting([entity, "kernel"], on || undefined),
    },
    textField("Memory", [entity, "memory"], group.memory, {
      example: "16KiB",
      otherwise: "a share",
    }),
    textField("Watchdog", [entity, "watchdog"], group.watchdog, {
      example: "500ms",
      otherwise: "2s",
    }),
    textField("Back-off", [entity, "backoff"], group.backoff, { example: "5s", otherwise: "1s" }),
  ];
  return [{ fields }];
}

/** Every node and group, as the options of a choice. */
export function placesIn({
  nodes,
  groups,
}: Manifest): (PastePlace & { value: string; label: string })[] {
  return nodes.flatMap(({ name: node }) => [
    { node, value: node, label: `${node}, in a group of its own` },
    ...groups
      .filter((group) => group.node === node)
      .map(({ name: group }) => ({ node, group, value: group, label: `${node} / ${group}` })),
  ]);
}

export function slotField(model: Model, instance: Instance, slot: string): Field {
  const client = instance.name;
  const needed = needOf(model, instance, slot);
  const servers = serversFor(model, instance, slot).map(({ name }) => name);
  const own = servers.flatMap((name) => {
    const { node, device } = splitDevice(name) ?? {};
    return node === nodeOf(model.manifest, instance) ? `${ownNode}.${device}` : [];
  });
  const value = textOf(valueAt(instance.deps, [slot]) ?? "");
  const kind = needed && unqualified(needed.name);
  const advice =
    servers.length > 0 ? "Choose what it calls." : `Add something that implements ${needed?.name}.`;
  return {
    control: "choice",
    label: slot,
    detail: kind === slot ? undefined : kind,
    value,
    problem: needed && value === "" ? advice : undefined,
    options: [{ value: "", label: "not wired" }, ...own, ...servers],
    route: bindingOf(model, client, slot),
    change: (server) => [
      server ? { type: "wire", client, slot, server } : { type: "unwire", client, slot },
    ],
  };
}

function configField(instance: Instance, { name, type }: ConfigField): Field {
  const place: Place = [{ kind: "instance", name: instance.name }, "config", name];
  const field = {
    label: name,
    detail: typeName(type),
    value: textOf(valueAt(instance.config, [name])),
    change(text: string) {
      if (text === "") return setting(place);
      const reading = readText(type, text);
      return "value" in reading ? setting(place, reading.value) : reading.problem;
    },
  };
  const choices = choicesOf(type);
  return choices
    ? { ...field, control: "choice", options: [{ value: "", label: "default" }, ...choices] }
    : { ...field, control: "text", otherwise: "default" };
}

/** Config that the new service lacks would have no field to clear it by, so it goes. */
function serviceField({ manifest, services }: Model, instance: Instance): Field {
  const entity: Entity = { kind: "instance", name: instance.name };
  const known = [...services, ...libraryServices.map(({ definition }) => definition)];
  return {
    control: "choice",
    label: "Instance of",
    value: instance.service,
    options: [...new Set(known.map(({ name }) => name))],
    change(service) {
      const { config = [], needs = [] } =
        serviceOf(manifest, services, { ...instance, service }) ?? {};
      const clear = (key: "deps" | "config", kept: string[]) =>
        Object.keys(instance[key]).flatMap((name) =>
          kept.includes(name) ? [] : setting([entity, key, name]),
        );
      return [
        ...setting([entity, "service"], service),
        ...clear(
          "deps",
          needs.map(({ slot }) => slot),
        ),
        ...clear(
          "config",
          config.map(({ name }) => name),
        ),
      ];
    },
  };
}

export function instanceSections(model: Model, instance: Instance): Section[] {
  const { manifest, services } = model;
  const service = serviceOf(manifest, services, instance);
  const place: Field = {
    control: "choice",
    label: "Runs in",
    value: instance.in,
    options: placesIn(manifest),
    change: (to) => [{ type: "move-instance", instance: instance.name, in: to }],
  };
  const slots = slotsOf(instance, service).map((slot) => slotField(model, instance, slot));
  const config = (service?.config ?? []).map((field) => configField(instance, field));
  return [
    { fields: [place, ...slots, ...config, serviceField(model, instance)] },
    { heading: "REST", fields: exportFields(manifest, instance.name) },
  ];
}
