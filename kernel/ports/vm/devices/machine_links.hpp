#ifndef AE_PORTS_VM_DEVICES_MACHINE_LINKS_HPP
#define AE_PORTS_VM_DEVICES_MACHINE_LINKS_HPP

#include <cstdint>
#include <vector>

#include "node/links/link.hpp"
#include "node/links/serial_line.hpp"
#include "node/table.hpp"
#include "ports/vm/devices/virtio/device.hpp"
#include "ports/vm/kernel/clock.hpp"
#include "ports/vm/kernel/interrupts.hpp"

namespace ae::kernel {
class node;
}

namespace ae::vm {

// All that the VM talks through: its owner's console, and its networks. Asking a device is slow in
// a VM, and so is running code that the last turn did not, so the usual case is inline and empty.
class machine_links final : kernel::byte_sink {
 public:
  machine_links(const kernel::table& plan, const virtio::device_list& devices);

  void send_frame(kernel::hop to, byte_view head, byte_view body);
  void send_owner(byte_view head, byte_view body);

  // One packet from each at most, so that a busy link cannot starve the groups. False if none had.
  bool deliver_to(kernel::node& node) { return has_news && deliver_news(node); }
  // Does what is due, and returns when there will be more.
  micros poll() {
    if (due_ != never && due_ <= now()) poll_networks();
    return due_;
  }

 private:
  struct network {
    std::uint32_t id;
    kernel::link* link;
  };

  void put(std::uint8_t byte) override;
  bool deliver_news(kernel::node& node);
  bool read_console(kernel::node& node);
  void poll_networks();

  micros due_ = 0;
  std::vector<network> networks_;  // Those that have a card.
  kernel::serial_reader console_;
};

}  // namespace ae::vm

#endif
