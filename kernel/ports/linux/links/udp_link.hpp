#ifndef AE_PORTS_LINUX_LINKS_UDP_LINK_HPP
#define AE_PORTS_LINUX_LINKS_UDP_LINK_HPP

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "node/links/link.hpp"
#include "ports/linux/links/options.hpp"

namespace ae::linux_port {

// A frame in each datagram, to and from known neighbours only.
class udp_link final : public kernel::link {
 public:
  // From HOST:PORT[,NODE=HOST:PORT]...: its own address, and each neighbour's.
  explicit udp_link(std::string_view addresses);

  int descriptor() const { return socket_; }
  void send(std::uint32_t neighbour, byte_view head, byte_view body) override;
  std::optional<kernel::arrival> receive() override;

 private:
  struct peer {
    std::uint32_t id;
    socket_address address;
  };
  using datagram = std::array<std::uint8_t, 65'507>;

  int socket_;
  std::vector<peer> peers_;
  // Two, because a forwarder sends a frame that it has just received.
  datagram incoming_{};
  datagram outgoing_{};
};

}  // namespace ae::linux_port

#endif
