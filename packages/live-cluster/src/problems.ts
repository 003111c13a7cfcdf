import type { Diagnostic, Location } from "@ambience/lidl-lang";
import type { PlannedNode } from "@ambience/manifest-model";

export function problem(
  at: { location: Location },
  code: string,
  message: string,
  hint: string,
): Diagnostic {
  return { ...at.location, severity: "error", code, message, hint };
}

export function unusedAddress(node: PlannedNode, network: string, hint: string): Diagnostic {
  const message = `the address of '${node.name}' on '${network}' is not used`;
  return { ...problem(node, "unused-address", message, hint), severity: "warning" };
}
