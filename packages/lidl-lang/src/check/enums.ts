import type { Problems } from "../problems.ts";
import { integerRanges, isIntegerName, isScalarName } from "../scalars.ts";
import type { EnumSyntax } from "../syntax/tree.ts";
import type { EnumType } from "../types.ts";
import { checkDistinct } from "./scopes.ts";

/** A member without a value takes the one after the member before it. */
export function resolveEnum(name: string, syntax: EnumSyntax, problems: Problems) {
  const base = syntax.base?.path.join("::") ?? "i8";
  if (!isScalarName(base) || !isIntegerName(base) || syntax.base?.arguments.length) {
    const at = (syntax.base ?? syntax.name).at;
    return problems.add(at, "bad-base", "an enum's base is an integer type, such as `u8`");
  }
  // Values are JSON numbers, which are exact only so far.
  const max = Math.min(Number(integerRanges[base].max), Number.MAX_SAFE_INTEGER);
  const type: EnumType = { kind: "enum", name, base, members: [] };
  const owners = new Map<number, string>();
  for (const member of syntax.members) {
    const { text } = member.name;
    const { at } = member.value ?? member.name;
    const value = Number(member.value?.text ?? (type.members.at(-1)?.value ?? -1) + 1);
    if (value > max) {
      const message = `the value of \`${text}\` is above ${max}, the most for this enum`;
      const hint = base.endsWith("64")
        ? undefined
        : `give it a wider base: \`enum ${syntax.name.text} : u64\``;
      return problems.add(at, "enum-range", message, hint);
    }
    const owner = owners.get(value);
    if (owner !== undefined) {
      return problems.add(at, "duplicate-value", `\`${text}\` and \`${owner}\` are both ${value}`);
    }
    owners.set(value, text);
    type.members.push({ name: text, value });
  }
  const names = syntax.members.map((member) => member.name);
  return checkDistinct(names, problems) ? type : undefined;
}
