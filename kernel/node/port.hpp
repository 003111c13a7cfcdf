#ifndef AE_NODE_PORT_HPP
#define AE_NODE_PORT_HPP

#include <cstdint>
#include <span>

#include "base/bytes.hpp"
#include "base/fault.hpp"
#include "base/time.hpp"
#include "node/table.hpp"

namespace ae::kernel {

// All that the kernel has of a machine. No function here may call back into the node.
class port {
 public:
  // A port lets this much time pass between one life of a node and the next.
  static constexpr micros least_downtime = 100 * millisecond;

  virtual micros now() = 0;
  // Must differ from one boot to the next.
  virtual std::uint32_t random() = 0;
  // May return, and take effect once the node has.
  virtual void reboot() = 0;

  // Each sends `head` and `body` as one packet, and may lose it.
  virtual void send_frame(hop to, byte_view head, byte_view body) = 0;
  virtual void send_owner(byte_view head, byte_view body) = 0;

  // If so, a group keeps its own timers, and the port polls the node when one writes or crashes.
  virtual bool runs_groups_alongside() const { return false; }
  // Gives the group fresh memory, running none of its services. Returns its mailbox's address.
  virtual std::uintptr_t start_group(std::uint32_t group) = 0;
  // Runs it until it yields, or wakes one that runs alongside. False if it has crashed.
  virtual bool run_group(std::uint32_t group) = 0;
  // For one that runs alongside. It can still be read.
  virtual void stop_group(std::uint32_t /*group*/) {}
  // Asked right after `run_group` has failed.
  virtual crash_site site_of_crash(std::uint32_t /*group*/) { return {}; }
  // False unless the whole range is the group's own. A crashed group can still be read.
  virtual bool read_group(std::uint32_t group, std::uintptr_t from, std::span<std::uint8_t> to) = 0;
  virtual bool write_group(std::uint32_t group, std::uintptr_t to, byte_view from) = 0;

 protected:
  ~port() = default;
};

}  // namespace ae::kernel

#endif
