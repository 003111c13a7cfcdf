// Reading the words of a command line or of an order.

#ifndef AE_PORTS_LINUX_KERNEL_WORDS_HPP
#define AE_PORTS_LINUX_KERNEL_WORDS_HPP

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

#include "ports/linux/kernel/os/process.hpp"

namespace ae::linux_port {

// Removes and gives what comes before the first `separator`, or all if there is none.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::size_t length = std::min(text.find(separator), text.size());
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(std::min(length + 1, text.size()));
  return taken;
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

// Gives up, with the reason, on other text.
inline int parse_descriptor(std::string_view text) {
  constexpr int first_free = 3;
  const int descriptor = parse_number<int>(text).value_or(0);
  if (descriptor < first_free) give_up({"'", text, "' is not a descriptor of 3 or more"});
  return descriptor;
}

}  // namespace ae::linux_port

#endif
