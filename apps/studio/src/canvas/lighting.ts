import { type Binding, forwardersOn } from "@ambience/manifest-model";
import { keyOf } from "../shell/view.ts";

/** The nodes, networks and links that the selected wires' calls pass through, by `keyOf`. */
export function litBy(selected: ReadonlyMap<string, unknown>, bindings: Binding[]) {
  const chosen = bindings.filter(({ client, slot }) =>
    selected.has(keyOf({ kind: "wire", client, slot })),
  );
  const lit = new Map<string, "route" | "forwarder">();
  for (const { client, server, path } of chosen) {
    for (const name of [client, server]) lit.set(keyOf({ kind: "instance", name }), "route");
    for (let at = 1; at < path.length; at += 2) {
      const [from = "", network = "", to = ""] = path.slice(at - 1, at + 2);
      lit.set(keyOf({ kind: "network", name: network }), "route");
      for (const node of [from, to]) lit.set(keyOf({ kind: "link", node, network }), "route");
    }
  }
  for (const name of chosen.flatMap(({ path }) => forwardersOn(path))) {
    lit.set(keyOf({ kind: "node", name }), "forwarder");
  }
  return lit;
}
