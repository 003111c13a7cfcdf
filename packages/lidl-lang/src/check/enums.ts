import { abbreviate } from "../names.ts";
import type { Problems } from "../problems.ts";
import { integerRanges, isIntegerName, isScalarName } from "../scalars.ts";
import type { EnumSyntax } from "../syntax/tree.ts";
import type { EnumMember, EnumType } from "../types.ts";
import { checkDistinct, docOf } from "./scopes.ts";

/** A member without a value takes the one after the member before it. */
export function resolveEnum(name: string, syntax: EnumSyntax, problems: Problems) {
  const names = syntax.members.map((member) => member.name);
  const areDistinct = checkDistinct(names, problems);
  const base = syntax.base?.path.join("::") ?? "i8";
  if (!isScalarName(base) || !isIntegerName(base) || syntax.base?.arguments.length) {
    const { at } = syntax.base ?? syntax.name;
    const hint = "write one of `u8` to `u64`, or `i8` to `i64`";
    return problems.add(at, "bad-base", "an enum's base is an integer type", hint);
  }
  const { min, max } = integerRanges[base];
  const members = new Map<bigint, EnumMember>();
  let value = -1n;
  let wasInRange = true;
  for (const member of syntax.members) {
    const { text } = member.name;
    const { at } = member.value ?? member.name;
    value = member.value ? BigInt(member.value.text) : value + 1n;
    const isInRange = value >= min && value <= max;
    const owner = members.get(value)?.name;
    if (owner !== undefined) {
      // A member that did not parse may have been the one to set the count.
      if (syntax.isDamaged) continue;
      const message = `\`${text}\` and \`${owner}\` are both ${value}`;
      problems.add(at, "duplicate-value", message, "give each member a value of its own");
    } else if (isInRange) {
      members.set(value, { name: text, value: String(value), ...docOf(member) });
    } else if (member.value || wasInRange) {
      const message = `\`${text}\` is ${abbreviate(String(value))}, outside ${base} (${min} to ${max})`;
      problems.add(at, "enum-range", message, hintForRange(syntax.name.text, value));
    }
    wasInRange = isInRange;
  }
  if (!areDistinct || members.size < names.length) return undefined;
  const type: EnumType = { kind: "enum", name, base, members: [...members.values()] };
  return { ...type, ...docOf(syntax) };
}

function hintForRange(name: string, value: bigint): string {
  const fitting = Object.entries(integerRanges).find(
    ([base, { min, max }]) =>
      base.startsWith(value < 0 ? "i" : "u") && value >= min && value <= max,
  );
  return fitting ? `give it a wider base: \`enum ${name} : ${fitting[0]}\`` : "no base holds that";
}
