// A graph of what must come no later than what. Steps on one node may be taken at once, in one
// image. Steps on two nodes cannot, so an edge between nodes asks for a later wave.

type Edge<Step> = readonly [before: Step, after: Step];

export class Precedence<Step extends { node: string }> {
  readonly #later = new Map<Step, Set<Step>>();
  readonly #earlier = new Map<Step, Set<Step>>();

  add(before: Step, after: Step): void {
    this.#later.set(before, (this.#later.get(before) ?? new Set()).add(after));
    this.#earlier.set(after, (this.#earlier.get(after) ?? new Set()).add(before));
  }

  /** Has them taken at once. */
  tie([first, ...others]: Step[]): void {
    if (!first) return;
    for (const other of others) {
      this.add(first, other);
      this.add(other, first);
    }
  }

  /** Ties steps of one node, unless some other node must act between them. Says whether it did. */
  tryTie(steps: Step[]): boolean {
    const caught = this.#between(steps);
    const isSpoilt = this.#crossings(caught).some(([before, after]) => !this.leads(after, before));
    if (!isSpoilt) this.tie(steps);
    return !isSpoilt;
  }

  /** Whether `after` can be no earlier than `before`. */
  leads(before: Step, after: Step): boolean {
    return reach(this.#later, [before]).has(after);
  }

  /** The steps, sorted into those that are taken at once. */
  knots(steps: Step[]): Step[][] {
    const seen = new Set<Step>();
    return steps.flatMap((step) => {
      if (seen.has(step)) return [];
      const knot = [...this.#between([step])];
      for (const member of knot) seen.add(member);
      return [knot];
    });
  }

  /** Whether a step of another node comes straight before or after this one. */
  isShared(step: Step): boolean {
    const neighbours = [...(this.#later.get(step) ?? []), ...(this.#earlier.get(step) ?? [])];
    return neighbours.some(({ node }) => node !== step.node);
  }

  /**
   * The least rank of each step that keeps the order, and is at least its knot's `floor`. Steps that
   * wait for each other in a circle share a rank, even across nodes.
   */
  ranks(steps: Step[], floor: (knot: Step[]) => number): Map<Step, number> {
    // Whatever a knot waits for has fewer steps before it.
    const knots = this.knots(steps)
      .map((knot) => ({ knot, depth: reach(this.#earlier, knot).size }))
      .sort((a, b) => a.depth - b.depth);
    const ranks = new Map<Step, number>();
    for (const { knot } of knots) {
      const bounds = knot.flatMap((step) =>
        [...(this.#earlier.get(step) ?? [])].map(
          (before) => (ranks.get(before) ?? -Infinity) + Number(before.node !== step.node),
        ),
      );
      const rank = bounds.reduce((a, b) => Math.max(a, b), floor(knot));
      for (const step of knot) ranks.set(step, rank);
    }
    return ranks;
  }

  #between(steps: Step[]): Set<Step> {
    const earlier = reach(this.#earlier, steps);
    return new Set([...reach(this.#later, steps)].filter((step) => earlier.has(step)));
  }

  #crossings(steps: Set<Step>): Edge<Step>[] {
    return [...steps].flatMap((before) =>
      [...(this.#later.get(before) ?? [])]
        .filter((after) => steps.has(after) && after.node !== before.node)
        .map((after) => [before, after] as const),
    );
  }
}

/** The starts, and all that the edges lead to from them. */
function reach<Step>(edges: Map<Step, Set<Step>>, starts: Step[]): Set<Step> {
  const reached = new Set(starts);
  for (const step of reached) for (const next of edges.get(step) ?? []) reached.add(next);
  return reached;
}
