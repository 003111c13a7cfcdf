#include "chips/nrf52/peripheral.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"

std::uint32_t ae::chip::random() {
  using nrf52::rng;
  constexpr std::uint32_t task_start = 0x000;
  constexpr std::uint32_t task_stop = 0x004;
  constexpr std::uint32_t event_ready = 0x100;
  constexpr std::uint32_t correct_bias = 0x504;
  constexpr std::uint32_t value = 0x508;

  rng[correct_bias] = 1;
  rng.trigger(task_start);
  std::uint32_t word = 0;
  for (unsigned byte = 0; byte < sizeof word; ++byte) {
    rng.clear(event_ready);
    rng.await(event_ready);
    word = (word << 8U) | (rng[value] & 0xFFU);
  }
  rng.trigger(task_stop);
  return word;
}
