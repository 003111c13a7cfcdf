#include "group/entry.hpp"

#include <new>

#include "group/runtime.hpp"

namespace ae::group {
namespace {

// Built by hand, as static constructors belong to the services and run in the first turn.
alignas(runtime) std::byte storage[sizeof(runtime)];

}  // namespace

runtime& runtime::get() { return *std::launder(reinterpret_cast<runtime*>(storage)); }

mailbox& start(std::uint32_t memory) {
  return (new (storage) runtime(this_group, memory))->shared();
}

void turn() { runtime::get().turn(); }

}  // namespace ae::group

void ae::fail(fault reason) {
  group::runtime::get().shared().group.cause = reason;
  group::port::halt();
}
