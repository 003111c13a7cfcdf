#include "ports/vm/devices/virtio/network_card.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "ports/vm/devices/entropy.hpp"
#include "ports/vm/devices/notices.hpp"
#include "ports/vm/kernel/clock.hpp"

namespace ae::vm::virtio {
namespace {

constexpr std::uint32_t has_address = 1U << 5U;
constexpr std::uint32_t has_link_status = 1U << 16U;
// That a header and its frame may share a descriptor. Only a legacy device need say so.
constexpr std::uint32_t any_layout = 1U << 27U;

constexpr std::uint16_t receiving = 0;
constexpr std::uint16_t sending = 1;
constexpr std::size_t link_status = 6;
constexpr std::size_t smallest_frame = 60;

}  // namespace

network_card* network_card::open(device& found) {
  const std::uint32_t needed = has_address | (found.is_legacy() ? any_layout : 0);
  if (!found.negotiate(has_link_status, needed)) return nullptr;
  std::unique_ptr<network_card> card(new network_card(found));
  card->in_.rings = found.open_queue(receiving, queue::largest);
  if (card->in_.rings) card->out_.rings = found.open_queue(sending, queue::largest);
  if (!card->out_.rings) return nullptr;
  for (std::size_t at = 0; at < card->address_.size(); ++at) {
    card->address_[at] = found.setting<std::uint8_t>(at);
  }
  return card.release();
}

void network_card::start() {
  in_.packets = std::make_unique_for_overwrite<packet[]>(queue::largest);
  out_.packets = std::make_unique_for_overwrite<packet[]>(queue::largest);
  out_.rings->forgo_interrupts();
  for (std::uint16_t index = 1; index < queue::largest; ++index) {
    in_.rings->offer(index, {to_fill(in_.packets[index])});
  }
  device_.start();
  device_.submit(receiving, *in_.rings, 0, {to_fill(in_.packets[0])});
}

bool network_card::check_cable() {
  if (!has_failed_ && (in_.rings->is_broken() || out_.rings->is_broken())) {
    has_failed_ = true;
    device_.abandon();
    notices::add("A network card has broken the rules of virtio, and is off until a restart.");
  }
  if (has_failed_) return false;
  return !device_.has(has_link_status) || (device_.setting<std::uint16_t>(link_status) & 1U) != 0;
}

void network_card::send(net::parts frame) {
  while (out_.rings->take()) {
  }
  if (has_failed_ || out_.rings->is_offered(next_out_)) return;
  const std::span<std::uint8_t> room = out_.packets[next_out_];
  std::ranges::fill(room.first(header_size() + smallest_frame), 0);
  const std::size_t size =
      std::max(net::gather(frame, room.subspan(header_size())), smallest_frame);
  device_.submit(sending, *out_.rings, next_out_, {{room.first(header_size() + size)}});
  next_out_ = (next_out_ + 1) % queue::largest;
}

std::optional<byte_view> network_card::receive() {
  if (has_failed_) return std::nullopt;
  if (const std::optional<std::uint16_t> read = std::exchange(being_read_, std::nullopt)) {
    device_.submit(receiving, *in_.rings, *read, {to_fill(in_.packets[*read])});
  }
  const std::optional<queue::completion> done = in_.rings->take();
  if (!done) return std::nullopt;
  being_read_ = done->first;
  const byte_view filled = byte_view(in_.packets[done->first]).first(done->written);
  const byte_view frame = filled.subspan(std::min(header_size(), filled.size()));
  return frame.first(std::min(frame.size(), largest_frame));
}

micros network_card::now() { return vm::now(); }

std::uint32_t network_card::random() { return entropy::next_word(); }

}  // namespace ae::vm::virtio
