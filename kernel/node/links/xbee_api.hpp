// The frames that pass between an XBee module and its host in API mode 2: a delimiter, then a
// length, the data and a checksum, all three escaped.

#ifndef AE_NODE_LINKS_XBEE_API_HPP
#define AE_NODE_LINKS_XBEE_API_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "base/bytes.hpp"
#include "node/links/serial_line.hpp"

namespace ae::kernel::xbee {

// The data is the parts, joined. Its first byte is the frame's type.
void write_frame(byte_sink& line, std::initializer_list<byte_view> parts);

// Drops a frame that is damaged, empty or too long, and reads the next.
class frame_reader {
 public:
  // More than an 802.15.4 packet and the fields around it.
  static constexpr std::size_t data_limit = 128;

  // Gives a frame's data when `byte` ends one. It is valid until the next call.
  std::optional<byte_view> feed(std::uint8_t byte);

 private:
  static constexpr std::size_t length_size = 2;

  std::array<std::uint8_t, length_size + data_limit + 1> buffer_{};
  std::size_t filled_ = 0;
  bool is_in_frame_ = false;
  bool is_escaped_ = false;
};

}  // namespace ae::kernel::xbee

#endif
