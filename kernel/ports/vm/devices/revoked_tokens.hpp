#ifndef AE_PORTS_VM_DEVICES_REVOKED_TOKENS_HPP
#define AE_PORTS_VM_DEVICES_REVOKED_TOKENS_HPP

#include <cstddef>
#include <span>
#include <vector>

#include "access/access.hpp"
#include "node/table.hpp"
#include "ports/vm/devices/node_disk.hpp"

namespace ae::vm {

// The tokens that were revoked when the image was built, and those on the disk.
class revoked_tokens {
 public:
  revoked_tokens(const kernel::table& plan, node_disk& disk);

  std::span<const access::revocation> all() const { return ids_; }
  // False if it is full. One that the disk cannot keep is still refused until the node restarts.
  bool add(const access::revocation& id);

 private:
  node_disk& disk_;
  std::vector<access::revocation> ids_;
  std::size_t most_;
};

}  // namespace ae::vm

#endif
