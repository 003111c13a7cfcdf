#include "ports/linux/kernel/images/order_channel.hpp"

#include <array>
#include <utility>

#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/kernel/words.hpp"

namespace ae::linux_port {
namespace {

// It starts every line, in both directions.
constexpr std::string_view format = "1";
constexpr std::size_t line_limit = std::size_t{64} * 1024;

}  // namespace

void order_channel::on_input() {
  std::array<char, 16384> input;
  const long length = sys::call(sys::number::read, descriptor(), input.data(), input.size());
  if (length > 0) {
    unread_.append(input.data(), length);
  } else if (length != sys::would_block && length != sys::interrupted) {
    unlist();
  }
}

std::optional<order> order_channel::take() {
  while (!unread_.empty()) {
    const std::size_t end = unread_.find('\n');
    const bool is_whole = end != std::string::npos;
    const std::string line = unread_.substr(0, end);
    const bool is_too_long = line.size() > line_limit;
    if (!is_whole && !is_too_long) break;
    unread_.erase(0, line.size() + 1);
    if (std::exchange(is_skipping_, !is_whole)) continue;
    if (is_too_long) {
      refuse("an order may have 64 KiB");
    } else if (std::optional<order> given = parse(line)) {
      return given;
    }
  }
  return std::nullopt;
}

std::optional<order> order_channel::parse(std::string_view line) const {
  if (take_until(line, ' ') != format) {
    refuse("this kernel takes orders of format 1 only");
    return std::nullopt;
  }
  bool is_sound = take_until(line, ' ') == "replace" && !line.empty();
  order given{.image_path{take_until(line, ' ')}, .udp_options{}};
  while (is_sound && !line.empty()) {
    is_sound = take_until(line, ' ') == "--udp";
    given.udp_options.emplace_back(take_until(line, ' '));
  }
  if (is_sound) return given;
  refuse("an order is: 1 replace PATH [--udp NETWORK=...]...");
  return std::nullopt;
}

void order_channel::report_running(const kernel::table& plan) const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string identity;
  for (const std::uint8_t byte : plan.identity) identity += {digits[byte / 16], digits[byte % 16]};
  answer("running", identity);
}

void order_channel::answer(std::string_view verb, std::string_view text) const {
  const std::string line =
      std::string(format).append(" ").append(verb).append(" ").append(text) + '\n';
  write_all(descriptor(), {reinterpret_cast<const std::uint8_t*>(line.data()), line.size()});
}

}  // namespace ae::linux_port
