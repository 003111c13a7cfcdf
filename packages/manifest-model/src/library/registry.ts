import type { KernelService } from "./kernel-services.ts";

const lidl = `namespace ambience;

/// An instance on a sleeping node. All but its name are said of that node.
struct listed_service {
    name: string;
    node: string;
    is_awake: bool;
    /// Whether it has checked in since the holder started. If not, the two times are 0.
    was_seen: bool;
    seen_ms_ago: u64;
    /// Until it should next check in.
    due_in_ms: u32;
    /// Calls that are held for it. A holder cannot tell which instance each is for.
    waiting: u32;
}

service registry {
    /// In the order of their nodes' names, and then of their own.
    list() -> vector<listed_service>;
}
`;

export const registry: KernelService = {
  lidl,
  header: "node/sleep/registry.hpp",
  isOn: (node) => node.isHolder === true,
  hint: "the last awake node on a route to a node with 'sleep' has one",
};
