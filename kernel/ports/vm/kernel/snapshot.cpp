#include "ports/vm/kernel/snapshot.hpp"

#include <algorithm>
#include <array>
#include <new>

#include "ports/vm/kernel/frames.hpp"
#include "ports/vm/program.hpp"

namespace ae::vm {
namespace {

// Fills the gaps, so that no message can lead its server to an unmapped page.
alignas(page_size) std::array<std::uint8_t, page_size> zeros;

std::size_t offset_of(byte_view part) { return address_of(part.data()) % page_size; }

std::size_t pages_of(byte_view part) {
  return wire::align_up(offset_of(part) + part.size(), page_size) / page_size;
}

std::span<const wire::loan> runs_of(const lent_message& message) {
  return std::span(message.runs).first(message.run_count);
}

// Its runs lie in the message, in order and apart.
bool is_sound(const lent_message& message) {
  if (message.run_count > lent_message::most_runs) return false;
  const std::size_t size = message.bytes.size();
  std::size_t end = 0;
  for (const auto& [at, run] : runs_of(message)) {
    if (at < end || at > size || run.size() > size - at) return false;
    end = at + run.size();
  }
  return true;
}

}  // namespace

std::unique_ptr<snapshot> snapshot::take(address_space& client, const lent_message& message) {
  std::unique_ptr<snapshot> taken(is_sound(message) ? new (std::nothrow) snapshot() : nullptr);
  if (!taken) return nullptr;
  std::size_t count = pages_of(message.bytes);
  for (const wire::loan& each : runs_of(message)) count += pages_of(each.run);
  taken->pages_.reset(new (std::nothrow) std::uintptr_t[count]);
  if (!taken->pages_) return nullptr;
  std::fill_n(taken->pages_.get(), count, address_of(&zeros));
  taken->page_count_ = count;
  taken->message_ = message;

  std::size_t done = 0;
  std::size_t first = pages_of(message.bytes);
  for (const auto& [at, run] : runs_of(message)) {
    if (!taken->capture(client, 0, message.bytes, done, at)) return nullptr;
    if (!taken->capture(client, first, run, 0, run.size())) return nullptr;
    done = at + run.size();
    first += pages_of(run);
  }
  if (!taken->capture(client, 0, message.bytes, done, message.bytes.size())) return nullptr;
  return taken;
}

snapshot::~snapshot() {
  for (const std::uintptr_t frame : pages()) frames::release(frame);
}

bool snapshot::capture(address_space& client, std::size_t first, byte_view part, std::size_t from,
                       std::size_t to) {
  while (from < to) {
    const std::uintptr_t address = address_of(part.data()) + from;
    const std::size_t offset = address % page_size;
    const std::size_t size = std::min(to - from, page_size - offset);
    std::uintptr_t& frame = pages_[first + ((offset_of(part) + from) / page_size)];
    if (size == page_size) {
      frame = client.share(address);
    } else if (frame == address_of(&zeros)) {
      frame = frames::allocate();
    }
    if (frame == 0) return false;
    auto* place = reinterpret_cast<std::uint8_t*>(frame + offset);
    if (size != page_size && !client.read(address, {place, size})) return false;
    from += size;
  }
  return true;
}

lent_message snapshot::placed_at(std::uintptr_t start) const {
  const auto place = [&](byte_view part) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(start + offset_of(part));
    start += pages_of(part) * page_size;
    return byte_view(first, part.size());
  };
  // Built afresh, since the client's may hold anything past its last run.
  lent_message placed{.bytes = place(message_.bytes)};
  for (const auto& [at, run] : runs_of(message_)) {
    placed.runs[placed.run_count++] = {at, place(run)};
  }
  return placed;
}

}  // namespace ae::vm
