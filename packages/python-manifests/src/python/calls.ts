import { quote } from "@ambience/manifest-model/yaml";
import type { Namespace } from "./namespace.ts";
import { unfit } from "./operators.ts";
import { excerpt, inside, type Syntax, split } from "./syntax.ts";
import { type Call, current, type Unknown, unknown, type Value } from "./values.ts";

/** The original's classes for building images. What they make is never needed. */
const buildClass = /^(ambictl\.)?(Memories|Platform|\w+(Importer|Exporter|Loader))$/;

type Evaluate = (node: Syntax) => Value;

export function evaluateCall(
  node: Syntax,
  space: Namespace,
  evaluate: Evaluate,
): Value | undefined {
  const [callee, written] = node.children;
  if (!callee || !written || written.children.some(({ type }) => type === "for")) {
    return undefined;
  }
  const called = evaluate(callee);
  const call: Call = { at: node.at, positional: [], named: new Map() };
  const faults = split(inside(written), ",").flatMap(
    (each) => addArgument(each, call, space, evaluate) ?? [],
  );
  const [fault] = faults;
  if (called.kind === "function" && !fault) return called.call(call);

  const given = [called, ...call.positional, ...call.named.values(), ...faults];
  const isUndefined = called.kind === "unknown" && called.missing !== undefined;
  const why = `${excerpt(callee)} is not ${isUndefined ? "a function that an import knows" : "evaluated"}`;
  const cause = called.kind === "function" && fault ? fault : unknown(why, node.at);
  if (buildClass.test(callee.text) && called.kind === "unknown" && !called.code) return cause;
  const { declares, changes } = space.expose(given, cause);
  const isOwnCode = called.kind === "unknown" && called.code !== undefined;
  if (declares) space.tell(cause.at, cause.why);
  else if (isOwnCode ? changes : !space.isShared) space.warn(cause.at, cause.why);
  return unknown(cause.why, cause.at, given);
}

/** Adds it to the call, or answers why not. */
function addArgument(
  [first, second, third]: Syntax[],
  call: Call,
  space: Namespace,
  evaluate: Evaluate,
): Unknown | undefined {
  const name = (key: string, value: Value) => {
    const isTwice = call.named.has(key);
    call.named.set(key, value);
    return isTwice ? unknown(`${quote(key)} is given twice`, first?.at ?? call.at) : undefined;
  };
  if (!first) return undefined;
  if (second?.text === ":=") return unknown("':=' is not evaluated", second.at);
  if (third) return name(first.text, evaluate(third));
  const value = evaluate(second ?? first);
  if (!second) return void call.positional.push(value);
  const spread = current(value);
  if (first.text !== "**" || spread.kind !== "dict") return unfit(value, "spreading", first.at);
  space.budget.spend(spread.entries.size, first.at);
  return [...spread.entries.values()]
    .map(([key, each]) =>
      key.kind === "str" ? name(key.value, each) : unfit(key, "naming by", key.at),
    )
    .find((fault) => fault !== undefined);
}
