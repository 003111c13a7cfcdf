#ifndef AE_PORTS_LINUX_KERNEL_CONSOLE_HPP
#define AE_PORTS_LINUX_KERNEL_CONSOLE_HPP

#include <array>
#include <cstdint>

#include "node/links/serial_line.hpp"
#include "node/node.hpp"
#include "ports/linux/kernel/os/event_loop.hpp"

namespace ae::linux_port {

// The owner's channel is serial packets on standard output and input. The node ends with either.

class console_output final : kernel::byte_sink {
 public:
  void send(byte_view head, byte_view body);
  // Blocks until the owner has taken it all.
  void flush();

 private:
  void put(std::uint8_t byte) override;

  std::array<std::uint8_t, 16384> buffer_;
  std::size_t length_ = 0;
};

class console_input final : public watcher {
 public:
  explicit console_input(kernel::node& node);

  bool has_ended() const { return has_ended_; }

 private:
  void on_input() override;

  kernel::node& node_;
  kernel::serial_reader reader_;
  bool has_ended_ = false;
};

}  // namespace ae::linux_port

#endif
