// How a running node takes a new table and a new set of groups.
// docs/internals/rollouts.md has the rules.

#ifndef AE_NODE_HANDOVER_ADOPTION_HPP
#define AE_NODE_HANDOVER_ADOPTION_HPP

#include <cstdint>
#include <memory>
#include <span>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "node/table.hpp"

namespace ae::kernel {

class node;

// How long groups have to finish what they have begun, and then calls to an instance's old place.
inline constexpr micros drain_limit = 5 * second;

// A group runs on through an adoption if it has the same id, settings and code.
inline bool has_same_settings(const group_row& one, const group_row& other) {
  return one.is_kernel == other.is_kernel && one.memory == other.memory &&
         one.watchdog_ms == other.watchdog_ms && one.backoff_ms == other.backoff_ms;
}

// What more the kernel needs of a port that can adopt. No function here may call back into the
// node.
class adopting_port {
 public:
  static constexpr std::uint32_t not_kept = UINT32_MAX;

  // Asked within `adopter::begin`, of two groups with one id and the same settings.
  virtual bool has_same_code(std::uint32_t running_group, std::uint32_t next_group) = 0;
  // Every group that is not kept has been stopped. From here on, groups go by their index in
  // `next`, and `kept_from` has each one's index so far, or `not_kept`. `next` lasts until the next
  // switch.
  virtual void switch_to(const table& next, std::span<const std::uint32_t> kept_from) = 0;

 protected:
  ~adopting_port() = default;
};

// The numbers cross to the wasm host.
enum class adoption_verdict : std::uint8_t {
  begun,
  malformed,
  needs_restart,  // It is another node's, or changes what the kernel took for good as it booted.
  busy,           // The node is adopting already, or draining.
  no_memory,
};

// One for the node's whole life, as it holds the table that was last adopted.
class adopter {
 public:
  virtual ~adopter() = default;

  // Checks the table and copies it. The node's polls do the rest. A refusal changes nothing.
  virtual adoption_verdict begin(byte_view next_table) = 0;
  // Until the node has announced the new identity.
  virtual bool is_adopting() const = 0;
};

std::unique_ptr<adopter> make_adopter(node& owner, adopting_port& machine);

}  // namespace ae::kernel

#endif
