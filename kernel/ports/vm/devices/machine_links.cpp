#include "ports/vm/devices/machine_links.hpp"

#include <optional>
#include <utility>

#include "node/node.hpp"
#include "ports/vm/devices/console.hpp"
#include "ports/vm/kernel/interrupts.hpp"

namespace ae::vm {

machine_links::machine_links(const kernel::table& plan)
    : console_(plan.message_limit + sizeof(kernel::sealed_owner_head)) {}

void machine_links::send_frame(kernel::hop /*to*/, byte_view /*head*/, byte_view /*body*/) {}

void machine_links::send_owner(byte_view head, byte_view body) {
  write_packet(*this, kernel::serial_channel::owner, head, body);
}

// Asking a device is slow in a VM, so none is asked until one has interrupted.
bool machine_links::deliver_to(kernel::node& node) {
  if (!std::exchange(has_news, false)) return false;
  const bool had_any = read_console(node);
  has_news |= had_any;
  return had_any;
}

micros machine_links::poll() { return never; }

void machine_links::put(std::uint8_t byte) { console::put(byte); }

bool machine_links::read_console(kernel::node& node) {
  while (const std::optional<std::uint8_t> byte = console::take()) {
    const std::optional<kernel::serial_packet> packet = console_.feed(*byte);
    if (!packet) continue;
    if (packet->channel == kernel::serial_channel::owner) node.receive_owner(packet->payload);
    return true;
  }
  return false;
}

}  // namespace ae::vm
