import { parseArgs } from "node:util";
import { SetupError } from "@ambience/toolchain";

/** A task's arguments: options that each take a whole number, and any of the `choices`. */
export function readOptions<Name extends string>(names: Name[], choices: readonly string[] = []) {
  const usage = [...names.map((name) => `--${name} N`), ...choices].join(", ");
  const refuse = (what: string) => new SetupError(`Cannot use ${what}. This takes: ${usage}.`);
  const options = Object.fromEntries(names.map((name) => [name, { type: "string" as const }]));
  const { values, positionals } = parseArgs({ options, strict: false });
  const numbers: Partial<Record<Name, number>> = {};
  for (const [key, value] of Object.entries(values)) {
    const name = names.find((each) => each === key);
    if (!name) throw refuse(`--${key}`);
    if (!/^[1-9]\d{0,8}$/.test(String(value))) throw refuse(`--${key} without a number from 1 up`);
    numbers[name] = Number(value);
  }
  const unknown = positionals.find((word) => !choices.includes(word));
  if (unknown !== undefined) throw refuse(`'${unknown}'`);
  return { numbers, chosen: positionals };
}
