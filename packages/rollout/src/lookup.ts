import { distinct, groupBy } from "@ambience/basics";
import { memoize } from "@ambience/lidl-lang";
import { type Binding, compareNames, emptyPlan, type Plan } from "@ambience/manifest-model";
import type { Design } from "./change-types.ts";

/** What a first release comes from. */
export const nothing: Design = { files: new Map(), plan: emptyPlan };

/** Each once, in name order. */
export function namesIn(...lists: (readonly { name: string }[])[]): string[] {
  return distinct(lists.flat().map(({ name }) => name)).sort(compareNames);
}

const wiresByClient = memoize((plan: Plan) => groupBy(plan.bindings, ({ client }) => client));

export const wiresOf = (plan: Plan, client: string): Binding[] =>
  wiresByClient(plan).get(client) ?? [];
