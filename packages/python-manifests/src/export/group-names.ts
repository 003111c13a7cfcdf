// What each group is called in the DSL, whose rules give some names another meaning.

import { isValidName, type Plan, type PlannedGroup } from "@ambience/manifest-model";
import { Names } from "../names.ts";

export interface ExportedGroup {
  group: PlannedGroup;
  /** What the DSL calls it. */
  name: string;
  /** What stands for it in a deploy: its name, or if it needs no `group()`, its instance's. */
  entry: string;
  isFirst: boolean;
}

/** Each node's, with its kernel group first. */
export function exportedGroups({ groups, instances, nodes }: Plan): Map<string, ExportedGroup[]> {
  const instanceNames = new Set(instances.map(({ name }) => name));
  const implied = new Set(nodes.map(({ name }) => `${name}_priv`));
  const names = new Names([...groups.map(({ name }) => name), ...instanceNames, ...implied]);
  const byNode = new Map(nodes.map(({ name }): [string, ExportedGroup[]] => [name, []]));
  const kernelFirst = groups.toSorted((a, b) => Number(b.kernel) - Number(a.kernel));
  for (const group of kernelFirst.filter(({ hardware }) => !hardware)) {
    const listed = byNode.get(group.node) ?? [];
    const isFirst = group.kernel && listed.length === 0;
    const [only = "", second] = group.instances;
    const short = isFirst ? `${group.node}_priv` : `${only}_group`;
    const isAlone = only !== "" && second === undefined;
    const isOwn = !isFirst && group.name === only && isValidName(short) && !names.has(short);
    if (isAlone && (isOwn || (group.name === short && !instanceNames.has(short)))) {
      listed.push({ group, name: isOwn ? names.take(short) : short, entry: only, isFirst });
      continue;
    }
    const isImplied = implied.has(group.name) && !(isFirst && group.name === short);
    const isMisread = instanceNames.has(group.name) || isImplied;
    const name = isMisread ? names.take(`${group.name.slice(0, 110)}_group`) : group.name;
    listed.push({ group, name, entry: name, isFirst });
  }
  return byNode;
}
