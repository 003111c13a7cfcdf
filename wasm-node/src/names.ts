import type { Procedure } from "@ambience/lidl-lang";
import { idOf, type Plan } from "@ambience/manifest-model";

/** A plan, or as much of one as its holder may know. */
export type Named = Partial<
  Record<"networks" | "nodes" | "groups" | "instances", { name: string }[]> & Pick<Plan, "services">
>;

/** Kernels know things by id. This gives the names back. */
export class Names {
  readonly #names = new Map<number, string>();
  readonly #procedures = new Map<number, Procedure>();

  constructor(plan: Named) {
    this.add(plan);
  }

  add({ networks = [], nodes = [], groups = [], instances = [], services = [] }: Named): void {
    for (const { name } of [...networks, ...nodes, ...groups, ...instances]) {
      this.#names.set(idOf(name), name);
    }
    for (const procedure of services.flatMap((s) => s.implements.procedures)) {
      this.#procedures.set(procedure.fingerprint, procedure);
    }
  }

  /** A node built from another plan may use ids that this one lacks. Those show as numbers. */
  of(id: number): string {
    return this.#names.get(id) ?? `#${id.toString(16)}`;
  }

  ofProcedure(fingerprint: number): string {
    return this.procedure(fingerprint)?.name ?? `#${fingerprint.toString(16)}`;
  }

  procedure(fingerprint: number): Procedure | undefined {
    return this.#procedures.get(fingerprint);
  }
}
