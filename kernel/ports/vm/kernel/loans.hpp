#ifndef AE_PORTS_VM_KERNEL_LOANS_HPP
#define AE_PORTS_VM_KERNEL_LOANS_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "ports/vm/kernel/snapshot.hpp"

namespace ae::vm {

// A message of one group that another may read, for one call.
struct loan {
  enum class stage : std::uint8_t {
    offered,  // Its call has not reached the kernel.
    bound,
    answered,  // The server was in the middle of a turn, and keeps it to the end of that.
  };

  std::unique_ptr<snapshot> message;  // Null while its number is free.
  stage at = stage::offered;
  std::uint32_t client = 0;  // A group's index.
  std::uint32_t server = 0;
  std::uint32_t instance = 0;
  std::uintptr_t mapped_at = 0;  // In its server, once that has asked for it.
};

// A node's loans, by the number in `entry_head::loans`. Number 0 stands for none.
using loan_table = std::array<loan, 256>;

}  // namespace ae::vm

#endif
