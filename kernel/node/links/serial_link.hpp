#ifndef AE_NODE_LINKS_SERIAL_LINK_HPP
#define AE_NODE_LINKS_SERIAL_LINK_HPP

#include <cstddef>

#include "node/links/byte_stream.hpp"
#include "node/links/link.hpp"
#include "node/links/serial_line.hpp"

namespace ae::kernel {

// A frame in each serial packet. A line has one other end, so it needs no addresses.
class serial_link final : public link {
 public:
  serial_link(byte_stream& line, std::size_t mtu) : line_(line), reader_(mtu) {}

  void send(std::uint32_t /*neighbour*/, byte_view head, byte_view body) override {
    write_packet(line_, serial_channel::link, head, body);
    line_.flush();
  }

  std::optional<arrival> receive() override {
    while (const std::optional<std::uint8_t> byte = line_.take()) {
      const std::optional<serial_packet> packet = reader_.feed(*byte);
      if (packet && packet->channel == serial_channel::link) return arrival{0, packet->payload};
    }
    return std::nullopt;
  }

 private:
  byte_stream& line_;
  serial_reader reader_;
};

}  // namespace ae::kernel

#endif
