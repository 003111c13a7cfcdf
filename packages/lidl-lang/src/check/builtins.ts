import type { Location } from "../diagnostic.ts";
import { limits } from "../limits.ts";
import { isOptional } from "../parts.ts";
import type { Problems } from "../problems.ts";
import { isScalarName } from "../scalars.ts";
import type { TypeSyntax } from "../syntax/tree.ts";
import type { Type } from "../types.ts";
import { builtinForms } from "./scopes.ts";

export function isBuiltin(name: string): boolean {
  return isScalarName(name) || builtinForms.has(name);
}

/** `given` holds the resolved arguments of `syntax`. */
export function resolveBuiltin(
  syntax: TypeSyntax,
  given: (Type | number)[],
  problems: Problems,
): Type | undefined {
  const name = syntax.path.join("::");
  const [element, length] = given;
  if (given.length === 0) {
    if (isScalarName(name)) return { kind: "scalar", name };
    if (name === "string" || name === "string_view") return { kind: "string" };
  }
  if (given.length === 1 && typeof element === "object") {
    if (name === "vector" || name === "span") return { kind: "vector", element };
    if (name === "ptr") return { kind: "ptr", target: element };
    if (name === "optional") return resolveOptional(element, syntax.at, problems);
  }
  if (name === "array" && given.length === 2 && typeof element === "object") {
    if (typeof length === "number") return resolveArray(element, length, syntax.at, problems);
  }
  return reportArguments(syntax, builtinForms.get(name) ?? name, problems);
}

function resolveOptional(value: Type, at: Location, problems: Problems): Type | undefined {
  if (!isOptional(value)) return { kind: "optional", value };
  const hint = "JSON has one `null` for both: put the inner one in a struct";
  return problems.add(at, "nested-optional", "an optional cannot hold an optional", hint);
}

function resolveArray(element: Type, length: number, at: Location, problems: Problems) {
  if (length > 0 && length <= limits.typeBytes) return { kind: "array", element, length } as const;
  const message = `an array has from 1 to ${limits.typeBytes} elements`;
  return problems.add(at, "array-length", message, "a `vector<T>` has any number");
}

/** `form` is how the type should be written, such as `array<T, N>`. */
export function reportArguments(syntax: TypeSyntax, form: string, problems: Problems): undefined {
  const name = syntax.path.join("::");
  const message = form.endsWith(">")
    ? `\`${name}\` takes arguments as in \`${form}\``
    : `\`${name}\` takes no arguments`;
  return problems.add(syntax.at, "generic-arguments", message, `write \`${form}\``);
}
