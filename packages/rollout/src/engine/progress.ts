import type { Journal, NodeProgress, Progress, Rollout } from "../rollout-types.ts";

/** `heard` has what is known of the present wave's nodes beyond the journal. */
export function progressOf(
  { waves }: Pick<Rollout, "waves">,
  journal: Journal,
  heard: NodeProgress[] = [],
): Progress {
  const stateOf = (node: string, wave: number): NodeProgress["state"] => {
    if (journal.state === "finished") return "done";
    if (journal.state === "rolling-out") {
      return wave === journal.wave ? "working" : wave < journal.wave ? "done" : "waiting";
    }
    const { failedInWave = waves.length } = journal;
    if (wave > failedInWave) return "waiting";
    if (journal.state === "rolling-back" && wave < journal.wave) return "done";
    if (journal.stranded.includes(node)) return "stranded";
    if (journal.state === "rolling-back" && wave === journal.wave) return "undoing";
    return wave === failedInWave && node === journal.failure?.node ? "failed" : "undone";
  };
  return {
    journal,
    waves: waves.map(({ stage, moves }, wave) => ({
      stage,
      nodes: moves.map(
        ({ node }) =>
          (wave === journal.wave && heard.find((each) => each.node === node)) || {
            node,
            state: stateOf(node, wave),
          },
      ),
    })),
  };
}
