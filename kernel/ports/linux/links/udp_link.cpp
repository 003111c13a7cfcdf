#include "ports/linux/links/udp_link.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "net/card.hpp"
#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/kernel/words.hpp"
#include "ports/linux/links/addresses.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {
namespace {

int open_udp_socket(std::string_view where) {
  constexpr int datagrams = 2;       // SOCK_DGRAM
  constexpr int socket_level = 1;    // SOL_SOCKET
  constexpr int may_broadcast = 6;   // SO_BROADCAST
  constexpr int receive_buffer = 8;  // SO_RCVBUF
  // Room for several neighbours' bursts at once. The system may allow less.
  constexpr int buffer_size = 1 << 20;

  const socket_address own = parse_address(where);
  const int type = datagrams | sys::non_blocking | sys::close_on_exec;
  const long socket = must(sys::call(sys::number::socket, own.family, type, 0), "open a socket");
  sys::call(sys::number::setsockopt, socket, socket_level, receive_buffer, &buffer_size,
            sizeof buffer_size);
  constexpr int yes = 1;
  sys::call(sys::number::setsockopt, socket, socket_level, may_broadcast, &yes, sizeof yes);
  must(sys::call(sys::number::bind, socket, &own, sizeof own),
       std::string("listen at ").append(where));
  return static_cast<int>(socket);
}

net::endpoint endpoint_of(const socket_address& address) { return {address.host, address.port}; }

// Leaves the address of NODE=HOST:PORT or BOARD@HOST:PORT.
net::neighbour take_name(std::string_view& text) {
  const bool is_board = text.find('@') != std::string_view::npos;
  return {.node = id_of(take_until(text, is_board ? '@' : '=')), .is_greeted = is_board};
}

}  // namespace

udp_link::udp_link(std::uint32_t network, std::uint32_t node, std::string_view addresses)
    : network_(network),
      node_(node),
      own_address_(addresses.substr(0, addresses.find(','))),
      socket_(open_udp_socket(own_address_)) {
  amend(addresses);
}

bool udp_link::can_amend(std::string_view addresses) const {
  bool is_sound = take_until(addresses, ',') == own_address_;
  while (is_sound && !addresses.empty()) {
    std::string_view text = take_until(addresses, ',');
    take_name(text);
    is_sound = read_address(text).has_value();
  }
  return is_sound;
}

void udp_link::amend(std::string_view addresses) {
  const std::vector<net::neighbour> earlier = std::exchange(neighbours_, {});
  take_until(addresses, ',');
  while (!addresses.empty()) {
    std::string_view text = take_until(addresses, ',');
    net::neighbour added = take_name(text);
    added.written = endpoint_of(parse_address(text));
    // A board that has been found need not be looked for again.
    const auto known = std::ranges::find(earlier, added.node, &net::neighbour::node);
    if (known != earlier.end() && known->written == added.written) added.found = known->found;
    neighbours_.push_back(added);
  }
  net::datagram_sender& socket = *this;
  directory_ = std::make_unique<net::directory>(socket, network_, node_, neighbours_);
  next_beat_ = std::ranges::any_of(neighbours_, &net::neighbour::is_greeted) ? 0 : never;
}

void udp_link::send(std::uint32_t neighbour, byte_view head, byte_view body) {
  directory_->send(neighbour, head, body);
}

// A stranger's datagram counts as none, so that a flood of them cannot keep the node here.
std::optional<kernel::arrival> udp_link::receive() {
  socket_address sender;
  std::uint32_t sender_size = sizeof sender;
  const long size = sys::call(sys::number::recvfrom, socket_, incoming_.data(), incoming_.size(), 0,
                              &sender, &sender_size);
  if (size < 0) return std::nullopt;
  const byte_view frame = byte_view(incoming_).first(size);
  const std::optional<std::uint32_t> from = directory_->receive(endpoint_of(sender), frame);
  if (!from) return std::nullopt;
  return kernel::arrival{*from, frame};
}

micros udp_link::poll(micros now) {
  if (now >= next_beat_) {
    next_beat_ = now + net::directory::beat_interval;
    directory_->beat();
  }
  return next_beat_;
}

void udp_link::send_datagram(net::endpoint to, byte_view head, byte_view body) {
  if (head.size() + body.size() > outgoing_.size()) return;
  const std::size_t size = net::gather({head, body}, outgoing_);
  const socket_address address{.port = to.port, .host = to.host};
  sys::call(sys::number::sendto, socket_, outgoing_.data(), size, 0, &address, sizeof address);
}

}  // namespace ae::linux_port
