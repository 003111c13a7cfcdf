#include "ports/vm/devices/console.hpp"

#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/interrupts.hpp"

namespace ae::vm::console {
namespace {

enum port : std::uint16_t {
  data = 0x3f8,
  interrupts,
  fifo_control,
  line_control,
  modem_control,
  line_status,
};

constexpr unsigned line = 4;
constexpr std::uint8_t has_data = 1U << 0U;
constexpr std::uint8_t is_fifo_empty = 1U << 5U;
constexpr unsigned fifo_size = 16;

unsigned room = 0;
bool may_have_data = false;  // So that another device's interrupt costs no port access.

// Reading the bytes lowers the line, and `has_news` sees to that.
struct receiver final : interrupt_source {
  void on_interrupt() override { may_have_data = true; }
} the_receiver;

void write(port to, std::uint8_t value) { write_port(to, value); }
bool has_status(std::uint8_t bit) { return (read_port<std::uint8_t>(line_status) & bit) != 0; }

}  // namespace

void start() {
  write(line_control, 0x80);  // The next two are the divisor: 115200 baud.
  write(data, 1);
  write(interrupts, 0);
  write(line_control, 0x03);   // 8N1
  write(fifo_control, 0xc1);   // It interrupts at 14 bytes, or after a pause.
  write(modem_control, 0x0b);  // DTR, RTS, and the gate of the interrupt line.
}

void start_receiving() {
  // A port that is not there reads as all ones, and so would seem to have data for ever.
  may_have_data = read_port<std::uint8_t>(line_status) != UINT8_MAX;
  listen(line, trigger::edge, the_receiver);
  write(interrupts, 1);
}

void put(std::uint8_t byte) {
  while (room == 0) room = has_status(is_fifo_empty) ? fifo_size : 0;
  --room;
  write(data, byte);
}

void print(std::string_view text) {
  for (const char each : text) put(each);
}

void print_line(std::string_view text) {
  print("\r\n");
  print(text);
  print("\r\n");
}

std::optional<std::uint8_t> take() {
  may_have_data = may_have_data && has_status(has_data);
  if (!may_have_data) return std::nullopt;
  return read_port<std::uint8_t>(data);
}

}  // namespace ae::vm::console
