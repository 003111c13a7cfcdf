#include "ports/vm/devices/virtio/queue.hpp"

#include <algorithm>
#include <atomic>

#include "wire/buffer.hpp"

namespace ae::vm::virtio {
namespace {

struct descriptor {
  static constexpr std::uint16_t has_next = 1;
  static constexpr std::uint16_t device_writes = 2;

  std::uint64_t address;
  std::uint32_t size;
  std::uint16_t flags;
  std::uint16_t next;
};

// Its entries follow it, and then a number that this driver has no use for.
struct ring_head {
  static constexpr std::uint16_t is_quiet = 1;  // Its writer wants no interrupt, or no notice.

  std::uint16_t flags;
  std::uint16_t count;
};

struct used_entry {
  std::uint32_t first;
  std::uint32_t written;
};

template <class Record>
volatile Record& at(std::uintptr_t start, std::size_t index = 0) {
  return reinterpret_cast<volatile Record*>(start)[index];
}

}  // namespace

std::uintptr_t queue::driver_area() const { return page_ + (size_ * sizeof(descriptor)); }

std::uintptr_t queue::device_area() const {
  const std::size_t size = sizeof(ring_head) + ((size_ + 1) * sizeof(std::uint16_t));
  return wire::align_up(driver_area() + size, alignment);
}

void queue::offer(std::uint16_t first, std::initializer_list<buffer> buffers) {
  requests_[first] = {.is_offered = true};
  std::uint16_t index = first;
  for (const buffer& each : buffers) {
    volatile descriptor& told = at<descriptor>(page_, index);
    told.address = reinterpret_cast<std::uintptr_t>(each.memory.data());
    told.size = each.memory.size();
    told.flags = (&each + 1 == buffers.end() ? 0 : descriptor::has_next) |
                 (each.is_for_writing ? descriptor::device_writes : 0);
    told.next = ++index;
    if (each.is_for_writing) requests_[first].room += each.memory.size();
  }
  at<std::uint16_t>(driver_area() + sizeof(ring_head), offered_ % size_) = first;
  std::atomic_thread_fence(std::memory_order_release);
  at<ring_head>(driver_area()).count = ++offered_;
}

bool queue::wants_notice() const {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return (at<ring_head>(device_area()).flags & ring_head::is_quiet) == 0;
}

void queue::forgo_interrupts() { at<ring_head>(driver_area()).flags = ring_head::is_quiet; }

std::optional<queue::completion> queue::take() {
  const std::uint16_t waiting = at<ring_head>(device_area()).count - taken_;
  if (waiting == 0 || is_broken_) return std::nullopt;
  std::atomic_thread_fence(std::memory_order_acquire);
  const volatile used_entry& entry =
      at<used_entry>(device_area() + sizeof(ring_head), taken_ % size_);
  const std::uint32_t first = entry.first;
  const std::uint32_t written = entry.written;
  is_broken_ = waiting > static_cast<std::uint16_t>(offered_ - taken_) || first >= size_ ||
               !requests_[first].is_offered;
  if (is_broken_) return std::nullopt;
  ++taken_;
  requests_[first].is_offered = false;
  // Some legacy devices count what they read as well, so too large a length is no fault.
  return completion{static_cast<std::uint16_t>(first), std::min(written, requests_[first].room)};
}

}  // namespace ae::vm::virtio
