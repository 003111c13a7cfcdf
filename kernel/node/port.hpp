#ifndef AE_NODE_PORT_HPP
#define AE_NODE_PORT_HPP

#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "access/access.hpp"
#include "base/bytes.hpp"
#include "base/fault.hpp"
#include "base/mailbox.hpp"
#include "base/time.hpp"
#include "node/table.hpp"

namespace ae::kernel {

// All that the kernel has of a machine. No function here may call back into the node.
class port {
 public:
  // A port lets this much time pass between one life of a node and the next.
  static constexpr micros least_downtime = 100 * millisecond;

  virtual micros now() = 0;
  // Keys are made of it, so nobody must be able to guess it, nor may another boot repeat it.
  virtual std::uint32_t random() = 0;
  // `place` is a whole number of words.
  void fill_random(std::span<std::uint8_t> place) {
    for (std::size_t at = 0; at < place.size(); at += sizeof(std::uint32_t)) {
      const std::uint32_t word = random();
      std::memcpy(&place[at], &word, sizeof word);
    }
  }
  // May return, and take effect once the node has.
  virtual void reboot() = 0;

  // The tokens that this node refuses. They outlast a restart.
  virtual std::span<const access::revocation> revoked() { return {}; }
  // Adds one that is not among them. False if there is no room.
  virtual bool revoke(const access::revocation& /*id*/) { return false; }

  // Each sends `head` and `body` as one packet, and may lose it.
  virtual void send_frame(hop to, byte_view head, byte_view body) = 0;
  virtual void send_owner(byte_view head, byte_view body) = 0;

  // If so, a group keeps its own timers, and the port polls the node when one writes or crashes.
  virtual bool runs_groups_alongside() const { return false; }
  // Gives the group fresh memory, running none of its services. Returns its mailbox's address.
  virtual std::uintptr_t start_group(std::uint32_t group) = 0;
  // Runs it until it yields or is preempted, or wakes one that runs alongside. False if it has
  // crashed.
  virtual bool run_group(std::uint32_t group) = 0;
  // Whether it was preempted, and so has work whatever its mailbox says.
  virtual bool is_mid_turn(std::uint32_t /*group*/) const { return false; }
  // After a crash, which the kernel may have found itself. It can still be read.
  virtual void stop_group(std::uint32_t /*group*/) {}
  // Asked right after `run_group` has failed.
  virtual crash_site site_of_crash(std::uint32_t /*group*/) { return {}; }
  // False unless the whole range is the group's own. A crashed group can still be read.
  virtual bool read_group(std::uint32_t group, std::uintptr_t from, std::span<std::uint8_t> to) = 0;
  virtual bool write_group(std::uint32_t group, std::uintptr_t to, byte_view from) = 0;
  // The mailbox itself, if it is the group's own and only changes during the group's turns. That
  // spares the kernel the two functions above.
  virtual mailbox* reach_mailbox(std::uint32_t /*group*/, std::uintptr_t /*address*/) {
    return nullptr;
  }
  // Where a group's pages are found as it uses them, those two also fail if there is none left.
  virtual bool is_out_of_pages() const { return false; }

  struct bound_loans {
    std::uint8_t bits = 0;
    std::uint32_t size = 0;  // Of all their buffers.
  };
  // Lets an instance read those of the buffers that this group has indeed offered to it.
  virtual bound_loans bind_loans(std::uint32_t /*client*/, std::uint32_t /*server*/,
                                 std::uint8_t /*bits*/) {
    return {};
  }
  virtual void end_loans(std::uint8_t /*bits*/) {}

 protected:
  ~port() = default;
};

// The buffers that are lent to one call. Its server can read them for as long as this lives.
class call_loans {
 public:
  call_loans() = default;
  call_loans(port& machine, std::uint8_t bits) : machine_(&machine), bits_(bits) {}
  call_loans(call_loans&& other) noexcept
      : machine_(other.machine_), bits_(std::exchange(other.bits_, 0)) {}
  call_loans& operator=(call_loans&& other) noexcept {
    std::swap(machine_, other.machine_);
    std::swap(bits_, other.bits_);
    return *this;
  }
  ~call_loans() {
    if (bits_ != 0) machine_->end_loans(bits_);
  }

  std::uint8_t bits() const { return bits_; }

 private:
  port* machine_ = nullptr;
  std::uint8_t bits_ = 0;
};

}  // namespace ae::kernel

#endif
