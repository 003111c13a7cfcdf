#ifndef AE_PORTS_LINUX_LINKS_UDP_LINK_HPP
#define AE_PORTS_LINUX_LINKS_UDP_LINK_HPP

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/directory.hpp"
#include "node/links/link.hpp"

namespace ae::linux_port {

// A frame in each datagram, to and from known neighbours only.
class udp_link final : public kernel::link, private net::datagram_sender {
 public:
  // From HOST:PORT[,NODE=HOST:PORT|,BOARD@HOST:PORT]...: its own address, and each neighbour's.
  udp_link(std::uint32_t network, std::uint32_t node, std::string_view addresses);

  int descriptor() const { return socket_; }
  // These two take what the constructor does. The link's own address cannot change.
  bool can_amend(std::string_view addresses) const;
  void amend(std::string_view addresses);

  void send(std::uint32_t neighbour, byte_view head, byte_view body) override;
  std::optional<kernel::arrival> receive() override;
  micros poll(micros now) override;

 private:
  using datagram = std::array<std::uint8_t, 65'507>;

  void send_datagram(net::endpoint to, byte_view head, byte_view body) override;

  std::uint32_t network_;
  std::uint32_t node_;
  std::string own_address_;
  int socket_;
  std::vector<net::neighbour> neighbours_;
  std::unique_ptr<net::directory> directory_;
  micros next_beat_ = never;
  // Two, because a forwarder sends a frame that it has just received.
  datagram incoming_{};
  datagram outgoing_{};
};

}  // namespace ae::linux_port

#endif
