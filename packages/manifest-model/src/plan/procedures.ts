// What each instance of a plan serves.

import type { Procedure } from "@ambience/lidl-lang";
import { findNamed, named } from "../names.ts";
import type { Plan, PlannedInstance, ServiceDefinition } from "./types.ts";

export function findProcedure(
  plan: Plan,
  instance: string,
  procedure: string,
): Procedure | undefined {
  return proceduresOf(plan, instance)?.find(({ name }) => name === procedure);
}

export function proceduresOf(plan: Plan, name: string): Procedure[] | undefined {
  const instance = findNamed(plan.instances, name);
  const service = instance?.earlier ?? findNamed(plan.services, instance?.service ?? "");
  return service?.implements.procedures;
}

export function definitionOf(plan: Plan, { service, earlier }: PlannedInstance): ServiceDefinition {
  return earlier ?? named(plan.services, service);
}
