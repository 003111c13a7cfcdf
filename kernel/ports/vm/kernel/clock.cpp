#include "ports/vm/kernel/clock.hpp"

#include <algorithm>

#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/interrupts.hpp"
#include "ports/vm/kernel/panic.hpp"
#include "ports/vm/kernel/traps.hpp"

namespace ae::vm {
namespace {

constexpr std::uint16_t pit_counter = 0x40;
constexpr std::uint16_t pit_command = 0x43;
constexpr std::uint64_t pit_hertz = 1'193'182;
constexpr std::uint64_t measured_counts = pit_hertz / 250;

std::uint64_t timer_hertz = 0;
micros alarm = 0;

// The three counters at one moment, give or take `doubt` ticks.
struct reading {
  std::uint64_t ticks = 0;
  std::uint64_t doubt = UINT64_MAX;
  std::uint32_t timer = 0;
  std::uint16_t pit = 0;
  bool has_pit_ended = false;
};

reading read_once() {
  const std::uint64_t before = __builtin_ia32_rdtsc();
  write_port<std::uint8_t>(pit_command, 0xc2);  // Latches the status and count of channel 0.
  const std::uint32_t timer = countdown_left();
  const std::uint64_t after = __builtin_ia32_rdtsc();
  const auto status = read_port<std::uint8_t>(pit_counter);
  const auto low = read_port<std::uint8_t>(pit_counter);
  const auto high = read_port<std::uint8_t>(pit_counter);
  return {after, after - before, timer, static_cast<std::uint16_t>(low + (high * 256)),
          status >= 0x80};
}

// The host may stop the VM at any moment, so this takes the least doubtful of several.
reading read_counters() {
  reading best;
  for (int round = 0; round < 8; ++round) {
    best = std::ranges::min(best, read_once(), {}, &reading::doubt);
  }
  return best;
}

// False if the VM was stopped for so long that the PIT ran out.
bool measure() {
  write_port<std::uint8_t>(pit_command, 0x30);  // Channel 0 counts down once.
  write_port<std::uint8_t>(pit_counter, 0xff);
  write_port<std::uint8_t>(pit_counter, 0xff);
  start_countdown(UINT32_MAX);
  const reading first = read_counters();
  reading last = first;
  const auto counted = [&] { return static_cast<std::uint16_t>(first.pit - last.pit); };
  while (!last.has_pit_ended && counted() < measured_counts) last = read_counters();
  start_countdown(0);
  if (last.has_pit_ended) return false;
  const std::uint64_t hertz = (last.ticks - first.ticks) * pit_hertz / counted();
  the_clock = {.ticks_at_boot = first.ticks, .micros_per_tick = (second << 32U) / hertz};
  timer_hertz = (first.timer - last.timer) * pit_hertz / counted();
  return true;
}

}  // namespace

void start_clock() {
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (measure()) return;
  }
  give_up("the machine has no PIT to set its clock by");
}

void interrupt_by(micros time) {
  // Setting the timer is slow in a VM, so one that will do is left running.
  if (time == never || (is_counting_down() && alarm <= time)) return;
  const micros from = now();
  const micros wait = std::min(time - std::min(time, from), 10 * second);
  alarm = from + wait;
  start_countdown(std::min<std::uint64_t>((wait * timer_hertz / second) + 1, UINT32_MAX));
}

void sleep_until(micros time) {
  interrupt_by(time);
  serve_interrupt(wait_for_interrupt().vector);
}

}  // namespace ae::vm
