// The console: 115200 baud, 8N1, no flow control. The UARTE does not tell how far a reception has
// got, so it receives a byte at a time; its own FIFO covers the gap between two.

#include <algorithm>
#include <array>
#include <atomic>

#include "chips/nrf52/drivers.hpp"
#include "chips/nrf52/peripheral.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"

namespace ae::nrf52 {
namespace {

using cortex_m::reg;

constexpr std::uint32_t task_start_rx = 0x000;
constexpr std::uint32_t task_start_tx = 0x008;
constexpr std::uint32_t task_stop_tx = 0x00C;
constexpr std::uint32_t event_end_rx = 0x110;
constexpr std::uint32_t event_end_tx = 0x120;
constexpr std::uint32_t event_tx_stopped = 0x158;
constexpr std::uint32_t enable = 0x500;
constexpr std::uint32_t tx_pin = 0x50C;
constexpr std::uint32_t rx_pin = 0x514;
constexpr std::uint32_t baud_rate = 0x524;
constexpr std::uint32_t rx_address = 0x534;
constexpr std::uint32_t rx_count = 0x538;
constexpr std::uint32_t tx_address = 0x544;
constexpr std::uint32_t tx_count = 0x548;

constexpr std::uint32_t enabled_with_dma = 8;
constexpr std::uint32_t baud_115200 = 0x01D6'0000;

// Between the kernel and the interrupt handler. Each moves one counter, and both wrap.
template <std::uint32_t Size>
struct ring {
  std::array<std::uint8_t, Size> bytes;
  std::atomic<std::uint32_t> written;
  std::atomic<std::uint32_t> read;

  bool is_empty() const { return written == read; }
  bool is_full() const { return written - read == Size; }
  std::uint8_t& oldest() { return bytes[read % Size]; }
  // How many bytes follow `oldest` before the array ends.
  std::uint32_t run_length() const { return std::min(written - read, Size - (read % Size)); }

  void push(std::uint8_t byte) {
    bytes[written % Size] = byte;
    ++written;
  }
};

// A third of a second of input, for while the kernel is sending or a group has its turn.
ring<4096> input;
ring<512> output;
volatile std::uint8_t arriving;
// How much of `output` the UARTE is working on.
std::uint32_t sending;

// The pins keep these settings whenever the UARTE is off.
void configure_pins(const board& pins) {
  constexpr std::uint32_t set_high = 0x508;
  constexpr std::uint32_t configuration = 0x700;
  constexpr std::uint32_t as_output = 0x3;
  constexpr std::uint32_t as_pulled_up_input = 0xC;
  const auto port = [](std::uint32_t pin) { return 0x5000'0000 + (0x300 * (pin / 32)); };
  const auto configure = [&](std::uint32_t pin, std::uint32_t mode) {
    reg(port(pin) + configuration + (4 * (pin % 32))) = mode;
  };
  reg(port(pins.console_tx) + set_high) = 1U << (pins.console_tx % 32U);
  configure(pins.console_tx, as_output);
  configure(pins.console_rx, as_pulled_up_input);
}

// Only with interrupts held back, or from the handler.
void send_more() {
  if (sending != 0 || output.is_empty()) return;
  sending = output.run_length();
  uarte0[tx_address] = reinterpret_cast<std::uintptr_t>(&output.oldest());
  uarte0[tx_count] = sending;
  uarte0.trigger(task_start_tx);
}

void accept_byte() {
  // The byte waits where it is, until `console_take` has made room.
  if (input.is_full()) return uarte0.ignore(event_end_rx);
  input.push(arriving);
  uarte0.clear(event_end_rx);
  uarte0.trigger(task_start_rx);
}

}  // namespace

void start_console(const board& pins) {
  configure_pins(pins);
  uarte0[tx_pin] = pins.console_tx;
  uarte0[rx_pin] = pins.console_rx;
  uarte0[baud_rate] = baud_115200;
  uarte0[enable] = enabled_with_dma;
  uarte0[rx_address] = reinterpret_cast<std::uintptr_t>(&arriving);
  uarte0[rx_count] = 1;
  uarte0.interrupt_on(event_end_rx);
  uarte0.interrupt_on(event_end_tx);
  uarte0.trigger(task_start_rx);
}

bool console_has_input() { return !input.is_empty(); }

void on_console_interrupt() {
  if (uarte0.has(event_end_rx)) accept_byte();
  if (uarte0.has(event_end_tx)) {
    uarte0.clear(event_end_tx);
    output.read += sending;
    sending = 0;
    send_more();
  }
}

}  // namespace ae::nrf52

namespace ae::chip {

using nrf52::input;
using nrf52::output;
using nrf52::uarte0;

void console_put(std::uint8_t byte) {
  cortex_m::sleep_until([] { return !output.is_full(); });
  const cortex_m::critical_section held_back;
  output.push(byte);
  nrf52::send_more();
}

std::optional<std::uint8_t> console_take() {
  const cortex_m::critical_section held_back;
  if (input.is_empty()) return std::nullopt;
  if (input.is_full()) uarte0.interrupt_on(nrf52::event_end_rx);
  const std::uint8_t byte = input.oldest();
  ++input.read;
  return byte;
}

void console_flush() {
  cortex_m::sleep_until([] { return output.is_empty(); });
  uarte0.clear(nrf52::event_tx_stopped);
  uarte0.trigger(nrf52::task_stop_tx);
  uarte0.await(nrf52::event_tx_stopped);
}

}  // namespace ae::chip
