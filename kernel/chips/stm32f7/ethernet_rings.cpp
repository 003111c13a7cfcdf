// The rings are static data, which the data cache never holds (caches.cpp). So the CPU and the DMA
// see the same bytes, and only the order of accesses needs care.

#include "chips/stm32f7/ethernet_rings.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/time.hpp"
#include "chips/stm32f7/ethernet_mac.hpp"
#include "chips/stm32f7/waiting.hpp"
#include "cpu/cortex_m/cpu.hpp"
#include "cpu/cortex_m/program.hpp"

namespace ae::stm32f7::ethernet {
namespace {

constexpr std::uint32_t dma_owns = 1U << 31U;
constexpr std::size_t check_sequence_size = 4;
// A multiple of 4, as the DMA demands.
constexpr std::size_t frame_room = 1520;
static_assert(frame_room >= net::card::largest_frame + check_sequence_size);

// A descriptor, chained to the next, and its buffer.
struct alignas(16) slot {
  volatile std::uint32_t status;
  volatile std::uint32_t size;
  volatile std::uint32_t buffer_address;
  slot* volatile next;
  std::array<std::uint8_t, frame_room> buffer;

  bool is_ours() const { return (status & dma_owns) == 0; }

  // The DMA pauses at a slot that is not its own, until a write to `demand`.
  void hand_over(std::uint32_t flags, mac_register demand) {
    cortex_m::barrier();
    status = dma_owns | flags;
    cortex_m::barrier();
    mac[demand] = 0;
  }
};

std::array<slot, 8> incoming;
std::array<slot, 2> outgoing;
slot* next_in;
slot* next_out;
slot* lent;

slot* chain(std::span<slot> ring, std::uint32_t status, std::uint32_t size) {
  slot* last = &ring.back();
  for (slot& each : ring) {
    each.status = status;
    each.size = size;
    each.buffer_address = cortex_m::address_of(each.buffer.data());
    last->next = &each;
    last = &each;
  }
  return ring.data();
}

}  // namespace

void set_up_rings() {
  constexpr std::uint32_t is_chained = 1U << 14U;
  next_in = chain(incoming, dma_owns, is_chained | frame_room);
  next_out = chain(outgoing, 0, 0);
  cortex_m::barrier();
  mac[dma_receive_list] = cortex_m::address_of(next_in);
  mac[dma_transmit_list] = cortex_m::address_of(next_out);
}

void queue_frame(net::parts frame) {
  // A full frame takes 1.23 ms at 10 Mbit/s.
  if (!holds_within(2 * millisecond, [] { return next_out->is_ours(); })) return;
  cortex_m::barrier();
  // The MAC pads it and adds the check sequence. IP's checksums are left to the stack.
  constexpr std::uint32_t whole_and_chained = 1U << 29U | 1U << 28U | 1U << 20U;
  next_out->size = net::gather(frame, next_out->buffer);
  next_out->hand_over(whole_and_chained, dma_transmit_demand);
  next_out = next_out->next;
}

std::optional<byte_view> take_frame() {
  if (lent != nullptr) std::exchange(lent, nullptr)->hand_over(0, dma_receive_demand);
  if (!next_in->is_ours()) return std::nullopt;
  cortex_m::barrier();
  lent = std::exchange(next_in, next_in->next);

  constexpr std::uint32_t has_error = 1U << 15U;
  constexpr std::uint32_t first_and_last = 1U << 9U | 1U << 8U;
  const std::uint32_t status = lent->status;
  const std::size_t size = (status >> 16U) & 0x3FFFU;
  const bool is_sound = (status & (has_error | first_and_last)) == first_and_last &&
                        size >= check_sequence_size && size <= frame_room;
  // A damaged frame counts as an empty one, so that the next is still looked for.
  return byte_view(lent->buffer).first(is_sound ? size - check_sequence_size : 0);
}

}  // namespace ae::stm32f7::ethernet
