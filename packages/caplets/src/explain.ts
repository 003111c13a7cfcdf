import { decodeFrame, type Frame } from "./frame.ts";
import type { Constraint, Limits } from "./limits.ts";
import { revocationIds } from "./revocation.ts";
import type { Token } from "./token.ts";

/** What all the frames come to. A call must satisfy every entry of the last four. */
interface EffectiveLimits {
  /** Absent if every procedure is allowed. */
  allow?: string[];
  expires?: number;
  where: Constraint[];
  nodes: string[];
  addresses: string[];
  holders: string[];
}

interface ExplainedFrame {
  /** The id that revokes the token that ends in this frame. */
  revocation: string;
  limits: Limits;
  /** Its limits as short phrases, such as "only read". */
  phrases: string[];
}

export interface Explanation {
  instance: string;
  identity?: string;
  frames: ExplainedFrame[];
  effective: EffectiveLimits;
  /** Whether a frame allows what an earlier one does not, so that every call is refused. */
  widened: boolean;
  sentences: string[];
}

/** It takes no key, so it says what the token claims. `now` is in seconds since 1970. */
export function explain(token: Token, now = Date.now() / 1000): Explanation {
  const { instance, identity } = token;
  const ids = revocationIds(token);
  const frames = token.frames.map(decodeFrame).map(({ limits }: Frame, index) => ({
    revocation: ids[index] as string,
    limits,
    phrases: phrasesOf(limits),
  }));
  const all = frames.map(({ limits }) => limits);
  const allows = present(all.map(({ allow }) => allow));
  const widened = allows.some((names, at) => !names.every(isIn(allows[at - 1] ?? names)));
  const effective = effectiveOf(all);
  const sentences = [
    ...(widened ? ["It claims more than it was given, so every call is refused."] : []),
    ...sentencesOf(token, effective, now),
  ];
  const proves = identity !== undefined && { identity };
  return { instance, ...proves, frames, effective, widened, sentences };
}

const isIn = (names: string[]) => (name: string) => names.includes(name);
const present = <T>(values: (T | undefined)[]) => [
  ...new Set(values.filter((value) => value !== undefined)),
];

function effectiveOf(all: Limits[]): EffectiveLimits {
  const allows = present(all.map(({ allow }) => allow));
  const ends = present(all.map(({ expires }) => expires));
  return {
    ...(allows.length > 0 && { allow: allows.reduce((a, b) => a.filter(isIn(b))) }),
    ...(ends.length > 0 && { expires: Math.min(...ends) }),
    where: all.flatMap(({ where = [] }) => where),
    nodes: present(all.map(({ node }) => node)),
    addresses: present(all.map(({ address }) => address)),
    holders: present(all.map(({ holder }) => holder)),
  };
}

const listOf = (names: string[]) => new Intl.ListFormat("en-GB").format(names);
const timeOf = (seconds: number) =>
  new Date(seconds * 1000).toISOString().replace("T", " ").replace(".000Z", " UTC");

function phrasesOf({ allow, where = [], expires, node, address, holder }: Limits): string[] {
  return present([
    allow && (allow.length > 0 ? `only ${listOf(allow)}` : "no procedure"),
    ...where.map(({ procedure, expression }) =>
      procedure === undefined ? `where ${expression}` : `${procedure} where ${expression}`,
    ),
    node && `from node ${node}`,
    address && `from ${address}`,
    holder && `held by ${holder}`,
    expires === undefined ? undefined : `until ${timeOf(expires)}`,
  ]);
}

function sentencesOf({ instance, identity }: Token, limits: EffectiveLimits, now: number) {
  const { allow, where, nodes, addresses, holders, expires } = limits;
  const calls = `${allow ? listOf(allow) || "no procedure" : "every procedure"} of ${instance}`;
  const isImpossible = nodes.length > 1 || holders.length > 1;
  return [
    identity === undefined
      ? `It allows ${calls}.`
      : `It proves the identity ${identity} for ${calls}, and allows nothing by itself.`,
    ...where.map(({ procedure, expression }) => {
      const subject = procedure === undefined ? "Every call" : `A call of ${procedure}`;
      return `${subject} must satisfy ${expression}.`;
    }),
    ...nodes.map((node) => `Calls must come from the node ${node}.`),
    ...addresses.map((address) => `Calls must come over REST from ${address}.`),
    ...holders.map((holder) => `Calls must come with an identity token for ${holder}.`),
    ...(isImpossible ? ["No call can meet all of these."] : []),
    expires === undefined
      ? "It never expires."
      : `It ${expires <= now ? "expired" : "expires"} at ${timeOf(expires)}.`,
  ];
}
