// How a node that must restart lets no call fail for it. docs/internals/rollouts.md has the rules.

#ifndef AE_NODE_HANDOVER_DRAIN_HPP
#define AE_NODE_HANDOVER_DRAIN_HPP

#include "node/call.hpp"

namespace ae::kernel {

class node;

// Finishes what has begun, and takes no more calls for the rest of this boot. `asker` hears once
// the node may be restarted: well, with `timeout` if some work would not end, or with `busy` if the
// node is adopting an image and so does not drain. A repeat changes only who hears.
void begin_drain(node& owner, return_address asker);

}  // namespace ae::kernel

#endif
