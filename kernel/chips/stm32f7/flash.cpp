// The kernel's and the boot loader's own use of flash.

#include <algorithm>
#include <array>

#include "chips/stm32f7/flash_operation.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"

namespace ae::stm32f7 {
namespace {

// Where each sector starts, and the last ends.
constexpr std::array<std::uintptr_t, 9> sector_starts = {0x0800'0000, 0x0800'8000, 0x0801'0000,
                                                         0x0801'8000, 0x0802'0000, 0x0804'0000,
                                                         0x0808'0000, 0x080C'0000, 0x0810'0000};

std::uint32_t sector_starting_at(std::uintptr_t address) {
  return std::ranges::find(sector_starts, address) - sector_starts.begin();
}

// Unlike storage, images are cached, and the cache would say that any change has worked.
void forget_cached(std::uintptr_t start, std::uint32_t size) {
  constexpr std::uintptr_t invalidate_data_at = 0xE000'EF5C;
  constexpr std::uint32_t line_size = 32;
  for (std::uint32_t offset = 0; offset < size; offset += line_size) {
    cortex_m::reg(invalidate_data_at) = start + offset;
  }
  cortex_m::barrier();
}

}  // namespace
}  // namespace ae::stm32f7

namespace ae::chip {

using stm32f7::flash_operation;

bool program_flash(std::uintptr_t address, std::uint32_t word) {
  const flash_operation operation(flash_operation::program);
  cortex_m::reg(address) = word;
  const bool is_done = operation.await();
  stm32f7::forget_cached(address, sizeof word);
  return is_done && cortex_m::reg(address) == word;
}

std::uint32_t erase_size_at(std::uintptr_t address) {
  const std::uint32_t next = stm32f7::sector_starting_at(address) + 1;
  return next < stm32f7::sector_starts.size() ? stm32f7::sector_starts[next] - address : 0;
}

bool erase_flash(std::uintptr_t address) {
  const std::uint32_t size = erase_size_at(address);
  if (size == 0) return false;
  const flash_operation operation(flash_operation::erase(stm32f7::sector_starting_at(address)));
  operation.start_erasing();
  const bool is_done = operation.await();
  stm32f7::forget_cached(address, size);
  return is_done;
}

}  // namespace ae::chip
