// Claims about one instance: what it runs, and where.

import { decodeMessage, formatValue, valuesEqual } from "@ambience/lidl-lang";
import { balancerName } from "../library/balancer.ts";
import { namesOf } from "../names.ts";
import { definitionOf } from "../plan/procedures.ts";
import type { Plan, PlannedInstance } from "../plan/types.ts";
import type { Fields, Reader } from "../yaml/reader.ts";
import type { Entry } from "../yaml/tree.ts";
import { readValue } from "../yaml/values.ts";
import { claim, type PlanStep } from "./claim.ts";

export const placedKeys = ["service", "node", "kernel", "beside", "apart", "config"] as const;

export function readPlaced(reader: Reader, step: Entry, plan: Plan): PlanStep[] {
  const { placed, ...fields } = reader.fields(step, ["placed", ...placedKeys]);
  const name = reader.choice(placed, "instance", namesOf(plan.instances));
  const instance = plan.instances.find((each) => each.name === name);
  if (!instance) return [];
  return [...claim(reader, placed, false), ...placementClaims(reader, fields, instance, plan)];
}

export function placementClaims(
  reader: Reader,
  fields: Fields<(typeof placedKeys)[number]>,
  instance: PlannedInstance,
  plan: Plan,
): PlanStep[] {
  const { name } = instance;
  const service = reader.scalar(fields.service)?.text;
  const nodes = reader.choices(fields.node, "node", namesOf(plan.nodes));
  const group = plan.groups.find(({ instances }) => instances.includes(name));
  const isInKernel = group?.kernel ?? false;
  const isFellow = (other: string) => group?.instances.includes(other);
  const others = (entry?: Entry) => reader.choices(entry, "instance", namesOf(plan.instances));
  const stranger = others(fields.beside)?.find((other) => !isFellow(other));
  const fellow = others(fields.apart)?.find(isFellow);
  // In a plan, each load balancer has a service of its own.
  const running = definitionOf(plan, instance).forwards ? balancerName : instance.service;
  const isOtherService = service !== undefined && service !== running;
  return [
    claim(
      reader,
      fields.service,
      isOtherService && `${name} runs the service ${running}, expected ${service}`,
    ),
    claim(
      reader,
      fields.node,
      !nodes?.includes(instance.node) &&
        `${name} is on ${instance.node}, expected ${nodes?.join(" or ")}`,
    ),
    claim(
      reader,
      fields.kernel,
      reader.boolean(fields.kernel) !== isInKernel &&
        (isInKernel
          ? `${name} is in the kernel, expected in an isolated group`
          : `${name} is in an isolated group, expected in the kernel`),
    ),
    claim(
      reader,
      fields.beside,
      stranger && `${name} and ${stranger} are in different groups, expected in one`,
    ),
    claim(
      reader,
      fields.apart,
      fellow && `${name} shares the group ${group?.name} with ${fellow}, expected apart`,
    ),
    // Another service has other fields.
    isOtherService ? [] : configClaims(reader, fields.config, instance, plan),
  ].flat();
}

function configClaims(
  reader: Reader,
  config: Entry | undefined,
  instance: PlannedInstance,
  plan: Plan,
): PlanStep[] {
  if (!config) return [];
  const fields = definitionOf(plan, instance).config;
  const written = reader.fields(config, namesOf(fields), [], "config field");
  const actual = decodeMessage(fields, Uint8Array.from(instance.config));
  return fields.flatMap(({ name, type }) => {
    const entry = written[name];
    const wanted = entry && readValue(reader, entry, type);
    const found = actual[name];
    if (wanted === undefined || found === undefined) return [];
    const message = `${instance.name} has ${name} ${formatValue(found)}, expected ${formatValue(wanted)}`;
    return claim(reader, entry, !valuesEqual(found, wanted) && message);
  });
}
