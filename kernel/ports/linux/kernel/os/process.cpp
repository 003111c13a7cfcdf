#include "ports/linux/kernel/os/process.hpp"

#include <elf.h>

#include <array>
#include <cstring>

#include "ports/linux/system.hpp"

namespace ae::linux_port {
namespace {

struct clock_reading {
  std::uint64_t seconds;
  std::uint64_t nanoseconds;
};

using clock_function = int (*)(int clock, clock_reading*);

int ask_for_time(int clock, clock_reading* reading) {
  return static_cast<int>(sys::call(sys::number::clock_gettime, clock, reading));
}

std::span<const char* const> words;
const char* started_as = "";
clock_function read_clock = ask_for_time;
micros origin_of_clock = 0;

// Linux maps a small library into every process, which reads the clock without a system call.
void find_quick_clock(std::uintptr_t library) {
  const auto& head = *reinterpret_cast<const Elf64_Ehdr*>(library);
  const std::span sections(reinterpret_cast<const Elf64_Shdr*>(library + head.e_shoff),
                           head.e_shnum);
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_DYNSYM) continue;
    const auto* names =
        reinterpret_cast<const char*>(library + sections[section.sh_link].sh_offset);
    const std::span symbols(reinterpret_cast<const Elf64_Sym*>(library + section.sh_offset),
                            section.sh_size / sizeof(Elf64_Sym));
    for (const Elf64_Sym& symbol : symbols) {
      if (std::string_view(names + symbol.st_name) != "__vdso_clock_gettime") continue;
      const std::uintptr_t linked_at = section.sh_addr - section.sh_offset;
      read_clock = reinterpret_cast<clock_function>(library + symbol.st_value - linked_at);
    }
  }
}

// Moves all of `data`, through a descriptor that may have been left non-blocking.
bool transfer(sys::number how, int descriptor, byte_view data) {
  while (!data.empty()) {
    const long moved = sys::call(how, descriptor, data.data(), data.size());
    if (moved > 0) {
      data = data.subspan(moved);
    } else if (moved == sys::would_block) {
      sys::poll_request request{descriptor, how == sys::number::read ? sys::input : sys::output};
      sys::call(sys::number::ppoll, &request, 1);
    } else if (moved != sys::interrupted) {
      return false;
    }
  }
  return true;
}

}  // namespace

// The stack has a count, the arguments, the environment and then pairs of a tag and a value.
void read_start_up(const std::uintptr_t* stack) {
  words = {reinterpret_cast<const char* const*>(stack + 1), stack[0]};
  const std::uintptr_t* at = stack + words.size() + 2;
  while (*at++ != 0) {
  }
  for (; at[0] != AT_NULL; at += 2) {
    if (at[0] == AT_SYSINFO_EHDR) find_quick_clock(at[1]);
    if (at[0] == AT_EXECFN) started_as = reinterpret_cast<const char*>(at[1]);
  }
  origin_of_clock = now();
}

std::span<const char* const> command_line() { return words; }

int open_self() {
  long self = sys::call(sys::number::open, "/proc/self/exe", sys::close_on_exec);
  if (self < 0) self = sys::call(sys::number::open, started_as, sys::close_on_exec);
  return static_cast<int>(must(self, "open its own executable"));
}

void execute(int self, const char* const* arguments) {
  constexpr int by_descriptor = 0x1000;  // AT_EMPTY_PATH
  const char* const nothing = nullptr;
  must(sys::call(sys::number::execveat, self, "", arguments, &nothing, by_descriptor),
       "run its own executable");
  __builtin_trap();
}

micros now() {
  constexpr int monotonic = 1;
  clock_reading reading{};
  read_clock(monotonic, &reading);
  return (reading.seconds * second) + (reading.nanoseconds / 1000) - origin_of_clock;
}

micros clock_origin() { return origin_of_clock; }
void set_clock_origin(micros origin) { origin_of_clock = origin; }

void exit_process(int status) {
  sys::call(sys::number::exit_group, status);
  __builtin_trap();
}

void give_up(std::initializer_list<std::string_view> parts) {
  const auto print = [](std::string_view text) {
    write_all(2, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  };
  for (const std::string_view part : parts) print(part);
  print("\n");
  exit_process(2);
}

long must(long result, std::string_view action) {
  if (result >= 0) return result;
  give_up({"The node cannot ", action, ": ", std::strerror(static_cast<int>(-result))});
}

bool read_all(int descriptor, std::span<std::uint8_t> to) {
  return transfer(sys::number::read, descriptor, to);
}

bool write_all(int descriptor, byte_view from) {
  return transfer(sys::number::write, descriptor, from);
}

}  // namespace ae::linux_port
