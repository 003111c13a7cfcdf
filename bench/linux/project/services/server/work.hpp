// What a client and a server do, whatever carries their calls. The peers compile this too.

#ifndef BENCH_LINUX_WORK_HPP
#define BENCH_LINUX_WORK_HPP

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

namespace work {

struct load {
  std::uint32_t bytes;
  std::uint32_t in_flight;
  bool whole;                // The client rewrites every byte, and the server reads them all.
  std::uint64_t work_ticks;  // For each call, by the processor's time-stamp counter.
  std::uint64_t micros;      // How long to go on.
};

struct tally {
  std::uint64_t calls = 0;
  std::uint64_t wrong = 0;
  std::uint64_t micros = 0;
  std::uint64_t ticks = 0;
};

// Time during which something else had the core does not count as work.
inline void compute(std::uint64_t ticks) {
  constexpr std::uint64_t longest_step = 256;
  for (std::uint64_t done = 0, last = __builtin_ia32_rdtsc(); done < ticks;) {
    const std::uint64_t now = __builtin_ia32_rdtsc();
    done += std::min(now - last, longest_step);
    last = now;
  }
}

// Writes call number `serial`, and gives its right answer. The first two words say what to do.
inline std::uint64_t prepare(std::span<std::uint64_t> request, const load& wanted,
                             std::uint64_t serial) {
  request[0] = wanted.work_ticks;
  request[1] = wanted.whole ? 1 : 0;
  if (!wanted.whole) {
    request[request.size() / 2] = request.back() = serial;
    return 2 * serial;
  }
  const std::span rest = request.subspan(2);
  std::memset(rest.data(), static_cast<std::uint8_t>(serial), rest.size_bytes());
  return rest[0] * rest.size();
}

inline std::uint64_t answer(std::span<const std::uint64_t> request) {
  if (request[0] != 0) compute(request[0]);
  if (request[1] == 0) return request[request.size() / 2] + request.back();
  std::uint64_t total = 0;
#pragma GCC unroll 8
  for (const std::uint64_t word : request.subspan(2)) total += word;
  return total;
}

// Counts a run's calls and says when it is over. It reads the clock less and less often.
class meter {
 public:
  meter(std::uint64_t length, std::uint64_t (*micros)())
      : length_(length), micros_(micros), began_(micros()), first_tick_(__builtin_ia32_rdtsc()) {}

  bool wants_more() {
    if (total.calls < next_look_) return true;
    next_look_ = total.calls + (total.calls / 8) + 1;
    total.micros = micros_() - began_;
    total.ticks = __builtin_ia32_rdtsc() - first_tick_;
    return total.micros < length_;
  }

  void count(bool is_right) {
    ++total.calls;
    if (!is_right) ++total.wrong;
  }

  tally total;

 private:
  std::uint64_t length_;
  std::uint64_t (*micros_)();
  std::uint64_t began_;
  std::uint64_t first_tick_;
  std::uint64_t next_look_ = 1;
};

}  // namespace work

#endif
