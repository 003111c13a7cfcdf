#include "ports/vm/devices/revoked_tokens.hpp"

#include <algorithm>

#include "node/stored_revocations.hpp"
#include "ports/vm/devices/notices.hpp"

namespace ae::vm {

revoked_tokens::revoked_tokens(const kernel::table& plan, node_disk& disk) : disk_(disk) {
  const auto& stored = kernel::built_in_revocations::after(plan);
  const std::span built_in = stored.ids();
  most_ = stored.slots;
  ids_.assign(built_in.begin(), built_in.end());
  for (const access::revocation& id : disk.revoked()) {
    if (std::ranges::find(built_in, id) == built_in.end()) ids_.push_back(id);
  }
}

bool revoked_tokens::add(const access::revocation& id) {
  if (ids_.size() >= most_) return false;
  ids_.push_back(id);
  if (!disk_.keep_revoked(id)) {
    notices::add(
        "A revoked token is not on the VM's disk, so after a restart it is refused only once the "
        "owner has said so again. It takes a writable disk of 4160 KiB.");
  }
  return true;
}

}  // namespace ae::vm
