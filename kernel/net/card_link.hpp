#ifndef AE_NET_CARD_LINK_HPP
#define AE_NET_CARD_LINK_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "net/card.hpp"
#include "net/dhcp_client.hpp"
#include "net/directory.hpp"
#include "net/ip_host.hpp"
#include "node/links/link.hpp"

namespace ae::net {

// The udp link of a machine with no operating system: a frame in each datagram.
class card_link final : public kernel::link, private datagram_sender {
 public:
  static constexpr std::size_t neighbour_limit = most_neighbours;

  // `settings` are the network's tag, the node's own host and port, and then the id, host and port
  // of each neighbour that it greets. A host that DHCP is to give is `every_host`.
  card_link(card& wire, std::uint32_t node, std::span<const std::uint32_t> settings);

  void send(std::uint32_t neighbour, byte_view head, byte_view body) override;
  std::optional<kernel::arrival> receive() override;
  // It is due again at once if `receive` may have left frames unread.
  micros poll(micros now) override;

  const ip_settings& settings() const { return host_.settings(); }

 private:
  void send_datagram(endpoint to, byte_view head, byte_view body) override;
  void watch_cable();

  card& card_;
  endpoint own_;
  ip_host host_;
  dhcp_client dhcp_;
  std::array<neighbour, neighbour_limit> neighbours_{};
  directory directory_;
  bool is_connected_ = false;
  bool is_behind_ = false;
  ip_address greeting_from_ = no_address;  // Its address at the last beat.
  micros next_cable_check_ = 0;
  micros next_beat_ = 0;
};

}  // namespace ae::net

#endif
