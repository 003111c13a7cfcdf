#include "ports/linux/links/line.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/kernel/words.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {
namespace {

// The largest frame fits, with every byte escaped.
constexpr std::size_t backlog_limit = 4 << 20;

// Linux's termios, set to pass every byte as it is.
struct raw_terminal {
  std::uint32_t input_modes = 0;
  std::uint32_t output_modes = 0;
  std::uint32_t control_modes = 0x1002 | 0x30 | 0x80 | 0x800;  // B115200, CS8, CREAD, CLOCAL
  std::uint32_t local_modes = 0;
  std::uint8_t discipline = 0;
  // VMIN is 1, or a read that found nothing would look like the line's end.
  std::array<std::uint8_t, 19> characters = {0, 0, 0, 0, 0, 0, 1};
};

int open_serial_port(const std::string& path) {
  constexpr int read_write = 02;         // O_RDWR
  constexpr int not_controlling = 0400;  // O_NOCTTY
  constexpr int set_terminal = 0x5402;   // TCSETS

  const int flags = read_write | not_controlling | sys::non_blocking | sys::close_on_exec;
  const long port = must(sys::call(sys::number::open, path.c_str(), flags), "open " + path);
  const raw_terminal settings;
  must(sys::call(sys::number::ioctl, port, set_terminal, &settings),
       "use " + path + " as a serial port");
  return static_cast<int>(port);
}

int adopt_descriptor(std::string_view number) {
  constexpr int set_flags = 4;  // F_SETFL
  const int descriptor = parse_descriptor(number);
  must(sys::call(sys::number::fcntl, descriptor, set_flags, sys::non_blocking),
       std::string("use descriptor ").append(number));
  return descriptor;
}

}  // namespace

line::line(std::string_view where)
    : descriptor_(where.find('/') == std::string_view::npos
                      ? adopt_descriptor(where)
                      : open_serial_port(std::string(where))) {}

bool line::fill() {
  const long count = sys::call(sys::number::read, descriptor_, input_.data(), input_.size());
  unread_ = byte_view(input_).first(std::max(count, 0L));
  return count > 0 || count == sys::would_block || count == sys::interrupted;
}

std::optional<std::uint8_t> line::take() { return ae::take<std::uint8_t>(unread_); }

void line::put(std::uint8_t byte) {
  if (unsent_size_ == unsent_.size()) {
    const std::size_t grown = std::max(2 * unsent_size_, input_.size());
    if (grown > backlog_limit || !unsent_.resize(grown)) return;
  }
  unsent_.span()[unsent_size_++] = byte;
}

void line::flush() {
  std::uint8_t* const first = unsent_.span().data();
  const long count = sys::call(sys::number::write, descriptor_, first, unsent_size_);
  if (count == sys::would_block || count == sys::interrupted) return;
  const std::size_t done = count < 0 ? unsent_size_ : count;
  unsent_size_ -= done;
  if (unsent_size_ > 0) std::memmove(first, first + done, unsent_size_);
}

}  // namespace ae::linux_port
