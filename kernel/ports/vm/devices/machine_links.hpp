#ifndef AE_PORTS_VM_DEVICES_MACHINE_LINKS_HPP
#define AE_PORTS_VM_DEVICES_MACHINE_LINKS_HPP

#include <cstdint>

#include "node/serial_line.hpp"
#include "node/table.hpp"

namespace ae::kernel {
class node;
}

namespace ae::vm {

// All that the VM talks through: its owner's console, and its networks.
class machine_links final : kernel::byte_sink {
 public:
  explicit machine_links(const kernel::table& plan);

  void send_frame(kernel::hop to, byte_view head, byte_view body);
  void send_owner(byte_view head, byte_view body);

  // One packet from each at most, so that a busy link cannot starve the groups. False if none had.
  bool deliver_to(kernel::node& node);
  // Does what is due, and returns when there will be more.
  micros poll();

 private:
  void put(std::uint8_t byte) override;
  bool read_console(kernel::node& node);

  kernel::serial_reader console_;
};

}  // namespace ae::vm

#endif
