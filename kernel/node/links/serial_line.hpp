// Packets over a stream of bytes: SLIP around a channel number, a payload and a CRC-32. A board's
// one UART carries both its serial link and its owner's channel this way.

#ifndef AE_NODE_LINKS_SERIAL_LINE_HPP
#define AE_NODE_LINKS_SERIAL_LINE_HPP

#include <cstdint>
#include <optional>

#include "base/bytes.hpp"

namespace ae::kernel {

enum class serial_channel : std::uint8_t { link, owner };

struct serial_packet {
  serial_channel channel;
  std::span<std::uint8_t> payload;
};

class byte_sink {
 public:
  virtual void put(std::uint8_t byte) = 0;

 protected:
  ~byte_sink() = default;
};

void write_packet(byte_sink& line, serial_channel channel, byte_view head, byte_view body);

// Drops a packet that is damaged or too long, and reads the next.
class serial_reader {
 public:
  explicit serial_reader(std::size_t payload_limit) : payload_limit_(payload_limit) {}

  // Gives a packet when `byte` ends one. Its payload is valid until the next call.
  std::optional<serial_packet> feed(std::uint8_t byte);

 private:
  std::optional<serial_packet> end_packet();
  void append(std::uint8_t byte);

  std::size_t payload_limit_;
  bytes buffer_;
  std::size_t length_ = 0;
  bool is_escaped_ = false;
  bool is_lost_ = false;
};

}  // namespace ae::kernel

#endif
