// Reading the parts of a command line. Each gives up, with the reason, on text that does not fit.

#ifndef AE_PORTS_LINUX_LINKS_OPTIONS_HPP
#define AE_PORTS_LINUX_LINKS_OPTIONS_HPP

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

// Removes and gives what comes before the first `separator`, or all if there is none.
std::string_view take_until(std::string_view& text, char separator);

// The same as `idOf` in packages/manifest-model.
std::uint32_t id_of(std::string_view name);
int parse_descriptor(std::string_view text);
// From HOST:PORT, where the host is IPv4. The first gives nothing instead of giving up.
std::optional<socket_address> read_address(std::string_view text);
socket_address parse_address(std::string_view text);

}  // namespace ae::linux_port

#endif
