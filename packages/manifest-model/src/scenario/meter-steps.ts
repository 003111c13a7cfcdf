// The steps of a scenario that hold a cost within bounds.

import { namesOf } from "../names.ts";
import type { Plan } from "../plan/types.ts";
import { energy, MiB, type Quantity, size } from "../quantities.ts";
import type { Fields, Reader } from "../yaml/reader.ts";
import type { Entry } from "../yaml/tree.ts";
import type { Bounds, EnergyPart, MeterStep } from "./types.ts";

export const meterVerbs = ["traffic", "energy", "reset"] as const;
export const boundKeys = ["under", "over"] as const;
const energyParts: EnergyPart[] = ["idle", "listening", "computing", "sending"];

export function readBounds(
  reader: Reader,
  fields: Fields<(typeof boundKeys)[number]>,
  quantity: Quantity,
): Bounds | undefined {
  const under = reader.quantity(fields.under, quantity);
  const over = reader.quantity(fields.over, quantity);
  if (fields.under && under !== undefined && under <= (over ?? 0)) {
    const hint = `raise it above ${fields.over ? "'over'" : "zero"}`;
    reader.error(fields.under.value, "bad-step", "no measure can be within these bounds", hint);
  }
  if (!fields.under && !fields.over) return undefined;
  return { ...(under !== undefined && { under }), ...(over !== undefined && { over }) };
}

export function readMeterStep(
  reader: Reader,
  type: MeterStep["type"],
  step: Entry,
  plan: Plan,
): MeterStep | undefined {
  if (type === "reset") {
    return (
      reader.choice(reader.fields(step, [type]).reset, "thing to reset", ["meters"]) && { type }
    );
  }
  const fields = reader.fields(step, [type, ...boundKeys, ...(type === "energy" ? ["of"] : [])]);
  const bounds = readBounds(reader, fields, type === "energy" ? energy : size(0, 1024 * MiB));
  if (!bounds) {
    const hint = `add one, such as 'under: ${type === "energy" ? "5mJ" : "2KiB"}'`;
    return reader.error(step.key, "bad-step", `'${type}' needs 'under' or 'over'`, hint);
  }
  if (type === "traffic") {
    const network = reader.choice(fields.traffic, "network", namesOf(plan.networks));
    return network === undefined ? undefined : { type, network, bounds };
  }
  const node = reader.choice(fields.energy, "node", namesOf(plan.nodes));
  const chosen = reader.choices(fields.of, "part of the energy", energyParts);
  const parts = energyParts.filter((part) => chosen?.includes(part) ?? true);
  return node === undefined ? undefined : { type, node, parts, bounds };
}
