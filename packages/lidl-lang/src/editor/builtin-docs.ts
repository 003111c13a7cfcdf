import { builtinForms } from "../check/scopes.ts";
import { integerRanges, scalarSizes } from "../scalars.ts";

const summaries: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(integerRanges).map(([name, { min, max }]) => [
      name,
      `A whole number from ${min} to ${max}.`,
    ]),
  ),
  bool: "`true` or `false`.",
  f32: "A floating-point number, good for about 7 digits.",
  f64: "A floating-point number, good for about 15 digits.",
  string: "UTF-8 text of any length.",
  string_view: "UTF-8 text of any length, the same as `string`.",
  vector: "Any number of values of one type.",
  span: "Any number of values of one type, the same as `vector`.",
  array: "A fixed number of values of one type.",
  ptr: "A value that is kept elsewhere in the message.",
  optional: "A value, or none.",
  void: "No result.",
};

/** With `void`, which only a result can be. */
export const builtinDocs = new Map(
  [...Object.keys(scalarSizes), ...builtinForms.keys(), "void"].map((name) => [
    name,
    { form: builtinForms.get(name) ?? name, summary: summaries[name] },
  ]),
);
