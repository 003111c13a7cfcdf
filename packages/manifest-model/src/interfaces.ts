// Which interface can stand in for which.

import type { Interface } from "@ambience/lidl-lang";

/** Stands for the interface of a balancer that has no backend yet. It fits any other. */
export const anyInterface: Interface = { name: "any interface", bases: [], procedures: [] };

/** Whether a service that implements `provided` can fill a slot that needs `needed`. */
export function satisfies(provided: Interface, needed: Interface): boolean {
  if (provided.name === anyInterface.name || needed.name === anyInterface.name) return true;
  const isRelated = provided.name === needed.name || provided.bases.includes(needed.name);
  // A project's interface may have the name of one of the library's.
  const offered = new Set(isRelated ? provided.procedures.map((each) => each.fingerprint) : []);
  return isRelated && needed.procedures.every(({ fingerprint }) => offered.has(fingerprint));
}
