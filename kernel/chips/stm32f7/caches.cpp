// The Cortex-M7's caches. This chip's core is r0p1, which can lose a store to write-through memory
// (Arm's erratum 1259864). So RAM is write-back and storage is uncached, and flash.cpp makes the
// cache forget each word of an image that it writes.

#include "chips/stm32f7/drivers.hpp"
#include "cpu/cortex_m/cpu.hpp"
#include "cpu/cortex_m/program.hpp"

namespace ae::stm32f7 {
namespace {

using cortex_m::barrier;
using cortex_m::reg;

void enable_cache(std::uint32_t which) {
  constexpr std::uintptr_t configuration = 0xE000'ED14;
  barrier();
  reg(configuration) = reg(configuration) | which;
  barrier();
}

// Both caches come out of a reset holding rubbish.

void start_instruction_cache() {
  constexpr std::uintptr_t invalidate_all = 0xE000'EF50;
  barrier();
  reg(invalidate_all) = 0;
  enable_cache(1U << 17U);
}

void start_data_cache() {
  constexpr std::uintptr_t invalidate_line = 0xE000'EF60;
  constexpr std::uint32_t ways = 4;
  constexpr std::uint32_t sets = 32;
  for (std::uint32_t way = 0; way < ways; ++way) {
    for (std::uint32_t set = 0; set < sets; ++set) reg(invalidate_line) = way << 30U | set << 5U;
  }
  enable_cache(1U << 16U);
}

}  // namespace

void start_caches() {
  start_instruction_cache();
  // A debugger reads the announcement, and DMA reads buffers, in the kernel's static data. That
  // needs no cleaning in the DTCM, which is never cached.
  constexpr std::uintptr_t end_of_dtcm = 0x2001'0000;
  if (cortex_m::address_of(ae_bss_end) <= end_of_dtcm) start_data_cache();
}

}  // namespace ae::stm32f7
