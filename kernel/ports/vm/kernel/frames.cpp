#include "ports/vm/kernel/frames.hpp"

#include <cstring>
#include <utility>

#include "ports/vm/devices/notices.hpp"
#include "ports/vm/group_abi.hpp"

namespace ae::vm::frames {
namespace {

std::uint32_t* counts = nullptr;  // A frame's is first set as it is handed out.
std::uintptr_t first = 0;
std::uintptr_t untouched = 0;  // No frame from here on has been used, so the host need not back it.
std::uintptr_t last_end = 0;
std::uintptr_t freed = 0;  // Each holds the address of the next.

bool is_ours(std::uintptr_t frame) { return frame >= first && frame < untouched; }
std::uint32_t& count_of(std::uintptr_t frame) { return counts[(frame - first) / page_size]; }
std::uintptr_t& next_after(std::uintptr_t frame) {
  return *reinterpret_cast<std::uintptr_t*>(frame);
}

}  // namespace

void start(std::uintptr_t begin, std::uintptr_t end) {
  counts = reinterpret_cast<std::uint32_t*>(begin);
  first = begin + wire::align_up((end - begin) / page_size * sizeof *counts, page_size);
  untouched = first;
  last_end = end;
}

std::uintptr_t allocate() {
  if (is_exhausted()) {
    // The report of the group that now crashes would only suggest a larger `memory`.
    notices::add("The VM has no free memory left for its groups. Give QEMU more, with `-m`.");
    return 0;
  }
  const std::uintptr_t frame = freed != 0 ? std::exchange(freed, next_after(freed))
                                          : std::exchange(untouched, untouched + page_size);
  std::memset(reinterpret_cast<void*>(frame), 0, page_size);
  count_of(frame) = 1;
  return frame;
}

void retain(std::uintptr_t frame) {
  if (is_ours(frame)) ++count_of(frame);
}

void release(std::uintptr_t frame) {
  if (!is_ours(frame) || --count_of(frame) != 0) return;
  next_after(frame) = std::exchange(freed, frame);
}

bool is_shared(std::uintptr_t frame) { return count_of(frame) > 1; }

bool is_exhausted() { return freed == 0 && untouched >= last_end; }

}  // namespace ae::vm::frames
