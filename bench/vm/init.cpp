// All of the Linux guest's user space: the project's client and server, as two processes.
// It has no C library to start. If anything fails it traps, and so the machine stops.

#include <array>
#include <type_traits>

#include "project/services/server/work.hpp"

namespace {

// Linux's numbers on x86-64.
enum class call : std::uint16_t {
  read = 0,
  write = 1,
  ioctl = 16,
  pipe = 22,
  fork = 57,
  fcntl = 72,
  sched_setscheduler = 144,
  vmsplice = 278,
};
constexpr int tcgets = 0x5401;
constexpr int tcsets = 0x5402;
constexpr int f_setpipe_sz = 1031;
constexpr int sched_fifo = 1;
constexpr int console = 0;

struct iovec {
  const void* start;
  std::size_t size;
};

struct termios {
  unsigned input, output, control, local;
  std::array<std::uint8_t, 20> characters;
};

constexpr std::size_t word_size = sizeof(std::uint64_t);
constexpr std::size_t most_bytes = 200'000;
constexpr std::size_t most_in_flight = 16;
constexpr int pipe_bytes = 4 << 20;  // Holds every request that is in flight.

// Sent once before a run's calls, so that these need no header.
struct load {
  unsigned bytes;
  unsigned in_flight;
  unsigned whole;
  unsigned spliced;
  unsigned batches;
};

alignas(4096) std::array<std::uint64_t, most_bytes / word_size> memory;

void require(bool holds) {
  if (!holds) __builtin_trap();
}

template <class First = int, class Second = int, class Third = int>
std::size_t ask(call which, First first = 0, Second second = 0, Third third = 0) {
  const auto word = [](auto value) {
    if constexpr (std::is_pointer_v<decltype(value)>)
      return reinterpret_cast<long>(value);
    else
      return static_cast<long>(value);
  };
  long result = word(which);
  asm volatile("xor %%r10d, %%r10d; syscall"  // A fourth argument is always 0.
               : "+a"(result)
               : "D"(word(first)), "S"(word(second)), "d"(word(third))
               : "rcx", "r10", "r11", "memory");
  require(result >= 0);
  return result;
}

void send(int pipe, const void* from, std::size_t size) {
  require(ask(call::write, pipe, from, size) == size);
}

// Gives the pipe the pages themselves, which must not change until they have been read.
void splice(int pipe, const void* from, std::size_t size) {
  const iovec part{from, size};
  require(ask(call::vmsplice, pipe, &part, 1) == size);
}

// Takes as many whole messages as are waiting, from one to `most`, and gives their number.
std::size_t receive(int pipe, void* to, std::size_t size, std::size_t most) {
  std::size_t got = 0;
  do {
    got += ask(call::read, pipe, static_cast<char*>(to) + got, (size * most) - got);
  } while (got % size != 0);
  return got / size;
}

void serve(int requests, int replies) {
  load asked{};
  receive(requests, &asked, sizeof asked, 1);
  const std::size_t length = asked.bytes / word_size;
  for (std::size_t left = std::size_t{asked.batches} * asked.in_flight; left > 0;) {
    const std::size_t count = receive(requests, memory.data(), asked.bytes, memory.size() / length);
    for (std::size_t index = 0; index < count; ++index, --left) {
      const auto words = std::span(memory).subspan(index * length, length);
      const std::uint64_t answer = asked.whole != 0 ? work::sum(words) : work::sample(words);
      send(replies, &answer, sizeof answer);
    }
  }
}

unsigned drive(int requests, int replies, const load& asked) {
  send(requests, &asked, sizeof asked);
  const auto words = std::span(memory).first(asked.bytes / word_size);
  work::fill(words, 1);
  std::array<std::uint64_t, most_in_flight> expected{};
  std::array<std::uint64_t, most_in_flight> answers{};
  std::uint64_t serial = 0;
  unsigned right = 0;
  for (unsigned batch = 0; batch < asked.batches; ++batch) {
    for (std::size_t call = 0; call < asked.in_flight; ++call) {
      expected[call] = work::prepare(words, asked.whole != 0, ++serial);
      (asked.spliced != 0 ? splice : send)(requests, words.data(), asked.bytes);
    }
    for (std::size_t got = 0; got < asked.in_flight;) {
      got += receive(replies, &answers[got], word_size, asked.in_flight - got);
    }
    for (std::size_t call = 0; call < asked.in_flight; ++call) {
      if (answers[call] == expected[call]) ++right;
    }
  }
  return right;
}

void make_console_raw() {
  termios settings{};
  ask(call::ioctl, console, tcgets, &settings);
  settings.input = settings.output = settings.local = 0;
  ask(call::ioctl, console, tcsets, &settings);
}

}  // namespace

extern "C" [[noreturn, gnu::force_align_arg_pointer]] void start() {
  make_console_raw();
  // The cheapest scheduler, and one under which a write does not hand the CPU to its reader.
  const int priority = 1;
  ask(call::sched_setscheduler, 0, sched_fifo, &priority);

  std::array<int, 2> requests{};
  std::array<int, 2> replies{};
  ask(call::pipe, requests.data());
  ask(call::pipe, replies.data());
  ask(call::fcntl, requests[1], f_setpipe_sz, pipe_bytes);
  if (ask(call::fork) == 0) {
    while (true) serve(requests[0], replies[1]);
  }

  // The first word says that it is listening.
  for (unsigned right = 0;;) {
    send(console, &right, sizeof right);
    load asked{};
    receive(console, &asked, sizeof asked, 1);
    right = drive(requests[1], replies[0], asked);
  }
}
