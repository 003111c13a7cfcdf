// A graph as a core, with trees that hang from it. A way between two places enters a tree only if
// one of them is in it, so a search can leave every other tree out.

interface Stem<Edge> {
  /** Less than its parent's. */
  rank: number;
  parent: string;
  edge: Edge;
}

export class Branches<Edge> {
  /** The edges that are in no tree. */
  readonly core: Edge[];
  readonly #stems = new Map<string, Stem<Edge>>();

  /** Cuts off loose ends until none is left. The `fixed` places stay in the core. */
  constructor(edges: Edge[], endsOf: (edge: Edge) => string[], fixed: ReadonlySet<string>) {
    const edgesAt = new Map<string, Set<Edge>>();
    for (const edge of edges) {
      for (const end of endsOf(edge)) edgesAt.set(end, (edgesAt.get(end) ?? new Set()).add(edge));
    }
    const uncut = new Set(edges);
    const places = [...edgesAt.keys()];
    for (const place of places) {
      const [edge, other] = edgesAt.get(place) ?? [];
      if (!edge || other || fixed.has(place)) continue;
      const parent = endsOf(edge).find((end) => end !== place) ?? place;
      this.#stems.set(place, { rank: this.#stems.size, parent, edge });
      for (const set of [uncut, edgesAt.get(place), edgesAt.get(parent)]) set?.delete(edge);
      if (edgesAt.get(parent)?.size === 1) places.push(parent);
    }
    this.core = [...uncut];
  }

  /** The edges outside the core that any way between two places takes. */
  between(from: string, to: string): Edge[] {
    const edges: Edge[] = [];
    let [lower, upper] = [this.#stems.get(from), this.#stems.get(to)];
    while (lower !== upper) {
      if (!lower || (upper && upper.rank < lower.rank)) [lower, upper] = [upper, lower];
      if (!lower) break;
      edges.push(lower.edge);
      lower = this.#stems.get(lower.parent);
    }
    return edges;
  }
}
