// What a scenario calls, and with what.

import { interfaceOf, splitCall, splitDevice } from "../devices/catalogue.ts";
import { findNamed, namesOf } from "../names.ts";
import { proceduresOf } from "../plan/procedures.ts";
import type { Plan } from "../plan/types.ts";
import { isKernelInstance, lackOf } from "../planner/servers/kernel-instances.ts";
import { positiveDuration } from "../quantities.ts";
import type { Fields, Reader } from "../yaml/reader.ts";
import { blankAt, type Entry, type Scalar } from "../yaml/tree.ts";
import { readFields, readValue } from "../yaml/values.ts";
import { readDevice } from "./device-steps.ts";
import type { WrittenCall } from "./types.ts";

export function readCallee(
  reader: Reader,
  fields: Fields<"call" | "with" | "as" | "expect" | "within">,
  plan: Plan,
): WrittenCall | undefined {
  const withinMicros = reader.quantity(fields.within, positiveDuration);
  const clients = () =>
    plan.instances.filter((each) => !each.device && !each.imported && !each.inKernel);
  const client = fields.as && reader.choice(fields.as, "instance", namesOf(clients()));
  const target = fields.call && readTarget(reader, fields.call, plan);
  if (!target) return undefined;
  const { written, instance, procedure } = target;
  const given = { key: written, value: fields.with?.value ?? blankAt(written) };
  const values = readFields(reader, given, procedure.parameters, "argument");
  const expect = fields.expect && readValue(reader, fields.expect, procedure.result);
  return (
    values && {
      instance,
      procedure: procedure.name,
      with: values,
      ...(expect !== undefined && { expect }),
      ...(withinMicros && { withinMicros }),
      ...(client && { as: client }),
    }
  );
}

function readTarget(reader: Reader, call: Entry, plan: Plan) {
  const expected = "INSTANCE.PROCEDURE";
  const written = reader.scalar(call, expected);
  if (!written) return undefined;
  const { server: instance, procedure: name } = splitCall(written.text) ?? {};
  const part = (text: string): Scalar => ({ ...written, text });
  if (!instance || !name) return reader.mismatch(call, expected);
  const node = splitDevice(instance)?.node;
  // `probe.sample.now` is no device of a node `probe`, and `shed.led` lacks its procedure.
  const isNode = findNamed(plan.nodes, node ?? instance);
  const isInstance = findNamed(plan.instances, node ?? instance);
  if (node ? isInstance && !isNode : isNode && !isInstance) {
    return reader.mismatch(call, node ? expected : "NODE.DEVICE.PROCEDURE");
  }
  const isDevice = node !== undefined && !isKernelInstance(instance);
  if (node && !isDevice && !findNamed(plan.instances, instance)) {
    const lack = lackOf(node, instance.slice(node.length + 1));
    return reader.error(part(instance), "unknown-device", ...lack);
  }
  const kind = isDevice ? readDevice(reader, part(instance), plan) : undefined;
  if (isDevice && !kind) return undefined;
  const procedures = kind ? interfaceOf(kind).procedures : proceduresOf(plan, instance);
  if (!procedures) return reader.unknown(part(instance), "instance", namesOf(plan.instances));
  const procedure = procedures.find((each) => each.name === name);
  if (!procedure) return reader.unknown(part(name), "procedure", namesOf(procedures));
  return { written, instance, procedure };
}
