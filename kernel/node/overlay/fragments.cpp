#include "node/overlay/fragments.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace ae::kernel {
namespace {

template <class Byte>
std::span<Byte> fragment_of(std::span<Byte> message, std::size_t index, std::size_t size) {
  const std::span<Byte> rest = message.subspan(index * size);
  return rest.first(std::min(size, rest.size()));
}

}  // namespace

std::uint32_t send_burst(port& machine, hop to, frame_head head, byte_view message, receipt theirs,
                         std::uint32_t limit) {
  const std::uint32_t count = fragment_count(message.size(), head.fragment_size);
  if (theirs.first_missing >= count) return 0;
  const std::uint32_t reach = count - theirs.first_missing;
  std::uint32_t missing = ~theirs.arrived;
  if (reach < receipt::window) missing &= (1U << reach) - 1;

  head.size = static_cast<std::uint32_t>(message.size());
  const std::uint8_t flags = head.flags;
  std::uint32_t sent = 0;
  for (std::uint32_t index = theirs.first_missing; missing != 0 && sent < limit; ++index) {
    const bool is_missing = (missing & 1U) != 0;
    missing >>= 1U;
    if (!is_missing) continue;
    ++sent;
    head.fragment = static_cast<std::uint16_t>(index);
    head.flags = missing == 0 || sent == limit ? flags | frame_head::ends_burst : flags;
    machine.send_frame(to, bytes_of(head), fragment_of(message, index, head.fragment_size));
  }
  return sent;
}

bool reassembly::open(const frame_head& head) {
  std::optional<bytes> room = bytes::allocate(head.size);
  if (!room) return false;
  message_ = std::move(*room);
  fragment_size_ = head.fragment_size;
  return true;
}

void reassembly::add(const frame_head& head, byte_view body) {
  const std::uint32_t bit = head.fragment - receipt_.first_missing;
  const bool has_our_shape = head.size == message_.size() && head.fragment_size == fragment_size_;
  if (!has_our_shape || head.fragment >= count() || bit >= receipt::window) return;
  const std::span<std::uint8_t> place = fragment_of(message_.span(), head.fragment, fragment_size_);
  if (body.size() != place.size()) return;

  std::ranges::copy(body, place.begin());
  receipt_.arrived |= 1U << bit;
  while ((receipt_.arrived & 1U) != 0) {
    receipt_.arrived >>= 1U;
    ++receipt_.first_missing;
  }
}

bytes reassembly::take() {
  fragment_size_ = 0;
  receipt_ = {};
  return std::exchange(message_, {});
}

}  // namespace ae::kernel
