// The names and addresses in the options for links.

#ifndef AE_PORTS_LINUX_LINKS_ADDRESSES_HPP
#define AE_PORTS_LINUX_LINKS_ADDRESSES_HPP

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "net/headers.hpp"

namespace ae::linux_port {

// Linux's sockaddr_in.
struct socket_address {
  std::uint16_t family = 2;  // AF_INET
  net::be16 port = 0;
  net::be32 host = 0;
  std::array<std::uint8_t, 8> padding{};
};

// The same as `idOf` in packages/manifest-model.
std::uint32_t id_of(std::string_view name);
// From HOST:PORT, where the host is IPv4. On other text, the second gives up with the reason.
std::optional<socket_address> read_address(std::string_view text);
socket_address parse_address(std::string_view text);

}  // namespace ae::linux_port

#endif
