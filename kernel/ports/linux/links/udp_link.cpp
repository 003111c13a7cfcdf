#include "ports/linux/links/udp_link.hpp"

#include <algorithm>
#include <string>

#include "ports/linux/kernel/process.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {
namespace {

int open_udp_socket(std::string_view where) {
  constexpr int datagrams = 2;       // SOCK_DGRAM
  constexpr int socket_level = 1;    // SOL_SOCKET
  constexpr int receive_buffer = 8;  // SO_RCVBUF
  // Room for several neighbours' bursts at once. The system may allow less.
  constexpr int buffer_size = 1 << 20;

  const socket_address own = parse_address(where);
  const int type = datagrams | sys::non_blocking | sys::close_on_exec;
  const long socket = must(sys::call(sys::number::socket, own.family, type, 0), "open a socket");
  sys::call(sys::number::setsockopt, socket, socket_level, receive_buffer, &buffer_size,
            sizeof buffer_size);
  must(sys::call(sys::number::bind, socket, &own, sizeof own),
       std::string("listen at ").append(where));
  return static_cast<int>(socket);
}

}  // namespace

udp_link::udp_link(std::string_view addresses)
    : socket_(open_udp_socket(take_until(addresses, ','))) {
  while (!addresses.empty()) {
    std::string_view neighbour = take_until(addresses, ',');
    const std::uint32_t id = id_of(take_until(neighbour, '='));
    peers_.push_back({id, parse_address(neighbour)});
  }
}

void udp_link::send(std::uint32_t neighbour, byte_view head, byte_view body) {
  const auto to = std::ranges::find(peers_, neighbour, &peer::id);
  const std::size_t size = head.size() + body.size();
  if (to == peers_.end() || size > outgoing_.size()) return;
  std::ranges::copy(body, std::ranges::copy(head, outgoing_.begin()).out);
  sys::call(sys::number::sendto, socket_, outgoing_.data(), size, 0, &to->address,
            sizeof to->address);
}

// A stranger's datagram counts as none, so that a flood of them cannot keep the node here.
std::optional<kernel::arrival> udp_link::receive() {
  socket_address sender;
  std::uint32_t sender_size = sizeof sender;
  const long size = sys::call(sys::number::recvfrom, socket_, incoming_.data(), incoming_.size(), 0,
                              &sender, &sender_size);
  const auto from = std::ranges::find(peers_, sender, &peer::address);
  if (size < 0 || from == peers_.end()) return std::nullopt;
  return kernel::arrival{from->id, byte_view(incoming_).first(size)};
}

}  // namespace ae::linux_port
