#include "ports/linux/kernel/console.hpp"

#include <utility>

#include "ports/linux/kernel/os/process.hpp"

namespace ae::linux_port {

void console_output::send(byte_view head, byte_view body) {
  write_packet(*this, kernel::serial_channel::owner, head, body);
}

void console_output::put(std::uint8_t byte) {
  if (length_ == buffer_.size()) flush();
  buffer_[length_++] = byte;
}

void console_output::flush() {
  if (!write_all(1, byte_view(buffer_).first(std::exchange(length_, 0)))) exit_process(0);
}

console_input::console_input(kernel::node& node)
    : watcher(0),
      node_(node),
      reader_(node.plan().message_limit + sizeof(kernel::sealed_owner_head)) {}

void console_input::on_input() {
  std::array<std::uint8_t, 65536> input;
  const long length = sys::call(sys::number::read, descriptor(), input.data(), input.size());
  if (length <= 0) {
    has_ended_ = length != sys::would_block && length != sys::interrupted;
    return;
  }
  for (const std::uint8_t byte : byte_view(input).first(length)) {
    const std::optional<kernel::serial_packet> packet = reader_.feed(byte);
    if (packet && packet->channel == kernel::serial_channel::owner) {
      node_.receive_owner(packet->payload);
    }
  }
}

}  // namespace ae::linux_port
