#include "ports/linux/links/options.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "ports/linux/kernel/os/process.hpp"

namespace ae::linux_port {
namespace {

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

std::string_view take_until(std::string_view& text, char separator) {
  const std::size_t length = std::min(text.find(separator), text.size());
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(std::min(length + 1, text.size()));
  return taken;
}

std::uint32_t id_of(std::string_view name) {
  std::uint32_t hash = 0x811C'9DC5;
  for (const char letter : name) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x0100'0193U;
  hash = (hash ^ (hash >> 16U)) * 0x85EB'CA6BU;
  hash = (hash ^ (hash >> 13U)) * 0xC2B2'AE35U;
  return std::max(hash ^ (hash >> 16U), 1U);
}

int parse_descriptor(std::string_view text) {
  constexpr int first_free = 3;
  const int descriptor = parse_number<int>(text).value_or(0);
  if (descriptor < first_free) give_up({"'", text, "' is not a descriptor of 3 or more"});
  return descriptor;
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
