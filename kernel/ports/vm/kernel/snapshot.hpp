#ifndef AE_PORTS_VM_KERNEL_SNAPSHOT_HPP
#define AE_PORTS_VM_KERNEL_SNAPSHOT_HPP

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "ports/vm/group_abi.hpp"
#include "ports/vm/kernel/address_space.hpp"

namespace ae::vm {

// A message as it was when a client lent it, as frames that a server can be given. Each whole page
// of it is the client's own frame. A partial one is a copy, with zeros in place of its neighbours.
class snapshot {
 public:
  // Null if the message is malformed or not all the client's to read, or if there is no room.
  static std::unique_ptr<snapshot> take(address_space& client, const lent_message& message);

  snapshot() = default;
  snapshot(const snapshot&) = delete;
  snapshot& operator=(const snapshot&) = delete;
  ~snapshot();

  std::span<const std::uintptr_t> pages() const { return {pages_.get(), page_count_}; }
  std::size_t message_size() const { return message_.bytes.size(); }
  // The message, for a server that has the pages mapped from `start`.
  lent_message placed_at(std::uintptr_t start) const;

 private:
  // Each part keeps its place within a page. `first` is the index of the page where it starts.
  bool capture(address_space& client, std::size_t first, byte_view part, std::size_t from,
               std::size_t to);

  lent_message message_;  // With the client's addresses.
  std::unique_ptr<std::uintptr_t[]> pages_;
  std::size_t page_count_ = 0;
};

}  // namespace ae::vm

#endif
