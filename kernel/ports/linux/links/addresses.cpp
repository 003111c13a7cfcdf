#include "ports/linux/links/addresses.hpp"

#include <algorithm>
#include <optional>

#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/kernel/words.hpp"

namespace ae::linux_port {

std::uint32_t id_of(std::string_view name) {
  std::uint32_t hash = 0x811C'9DC5;
  for (const char letter : name) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x0100'0193U;
  hash = (hash ^ (hash >> 16U)) * 0x85EB'CA6BU;
  hash = (hash ^ (hash >> 13U)) * 0xC2B2'AE35U;
  return std::max(hash ^ (hash >> 16U), 1U);
}

std::optional<socket_address> read_address(std::string_view text) {
  socket_address address;
  std::string_view rest = text;
  const std::string_view written_host = take_until(rest, ':');
  const std::uint16_t port = parse_number<std::uint16_t>(rest).value_or(0);
  address.port = port;
  bool is_sound = port != 0 && std::ranges::count(written_host, '.') == 3;
  rest = written_host;
  for (int part = 0; part < 4; ++part) {
    const std::optional<std::uint8_t> number = parse_number<std::uint8_t>(take_until(rest, '.'));
    is_sound = is_sound && number;
    address.host = address.host << 8U | number.value_or(0);
  }
  return is_sound ? std::optional(address) : std::nullopt;
}

socket_address parse_address(std::string_view text) {
  const std::optional<socket_address> address = read_address(text);
  if (!address) give_up({"'", text, "' is not an address such as 127.0.0.1:9000"});
  return *address;
}

}  // namespace ae::linux_port
