// A service has fibers only if its text names them, so the others pay nothing for them.

import type { Diagnostic } from "@ambience/lidl-lang";
import { errorAt } from "../build-failure.ts";
import { findInSources, type Sources } from "./source-search.ts";

const namesFibers = (sources: Sources) => findInSources(sources, /\bfiber(_stack)?\b/);

/** No memory protection guards a fiber's stack, so each function checks: see fiber/port.hpp. */
export function fiberFlags(sources: Sources): string[] {
  return namesFibers(sources) ? ["-finstrument-function-entry-bare"] : [];
}

export function fiberWarnings(sources: Sources): Diagnostic[] {
  const wait = findInSources(sources, /\bae::wait\b/);
  if (!wait || namesFibers(sources)) return [];
  const message = "`ae::wait` will crash here, as this service has no fiber";
  const hint = "add a public `static constexpr std::size_t fiber_stack = 4096;` to its class";
  return [{ ...errorAt(wait, "wait-without-fiber", message, hint), severity: "warning" }];
}
