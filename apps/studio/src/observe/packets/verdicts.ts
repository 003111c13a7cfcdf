import type { FrameKind, Judgement } from "@ambience/wasm-node";

/** What follows the node's name. */
const verdicts: Record<Judgement["verdict"], string> = {
  forwarded: "passed it on. A forwarder has no key to check it with, or to read it.",
  forged:
    "refused it as forged. The tag no longer fits the head and the body, and only the two ends have the key to make one that does.",
  replayed:
    "refused it as a replay. The tag is right, but it has had this packet already, and takes each only once.",
  malformed: "dropped it unread. Its head is not of a form that the node knows.",
  "unknown session":
    "refused it. It has no such session as the head names, and so no key to open it with. The head was changed, or the session has ended, as all do in a reboot.",
  "unknown route":
    "dropped it. The head names a route, or a direction, that does not end here or pass through.",
  "no memory": "dropped it, for lack of memory.",
  held: "holds it for a node that sleeps. A holder has no key to check it with, or to read it.",
  asleep: "did not hear it, as it is asleep.",
  "out of date":
    "did not act on it. It is genuine, but is a request past its deadline, or a check-in with an old ticket.",
  lost: "never got it. The node is down or asleep, or the network lost it.",
  accepted:
    "accepted it. It is genuine, and the original had not arrived. Only one of the two can count.",
};

const acceptedGreetings: Partial<Record<FrameKind, string>> = {
  hello:
    "answered it, as it is genuine. That gains nothing: only the real caller can work out the session's key.",
  asleep: "took it, as it is genuine. At most it changes when the caller asks again.",
  awake: "took it, as it is genuine. At most it makes the caller ask again sooner.",
  stale: "took it, as it is genuine. It only says again that this session is over.",
};

export function describeVerdict({ verdict }: Judgement, kind: FrameKind): string {
  return (verdict === "accepted" && acceptedGreetings[kind]) || verdicts[verdict];
}
