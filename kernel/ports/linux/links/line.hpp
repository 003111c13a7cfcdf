#ifndef AE_PORTS_LINUX_LINKS_LINE_HPP
#define AE_PORTS_LINUX_LINKS_LINE_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "node/links/byte_stream.hpp"

namespace ae::linux_port {

// A serial port, or a descriptor that stands for one. It never waits: it keeps what cannot be
// written yet, and past a limit loses it.
class line final : public kernel::byte_stream {
 public:
  // From a device's path or a descriptor's number.
  explicit line(std::string_view where);

  int descriptor() const { return descriptor_; }
  // Reads what `take` then gives. False once the line has gone.
  bool fill();
  bool has_unsent() const { return unsent_size_ > 0; }

  void put(std::uint8_t byte) override;
  void flush() override;
  std::optional<std::uint8_t> take() override;

 private:
  int descriptor_;
  std::array<std::uint8_t, 4096> input_{};
  byte_view unread_;
  bytes unsent_;
  std::size_t unsent_size_ = 0;
};

}  // namespace ae::linux_port

#endif
