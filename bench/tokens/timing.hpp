#ifndef BENCH_TOKENS_TIMING_HPP
#define BENCH_TOKENS_TIMING_HPP

#include <chrono>
#include <cstdio>

// Prints the nanoseconds that `accepts(genuine)` takes, and gives the program's exit status. That
// is a failure unless it accepts the genuine one every time, and refuses the forged one.
template <class Token>
int print_time_of(auto accepts, const Token& genuine, const Token& forged) {
  using clock = std::chrono::steady_clock;
  constexpr int count = 20'000;
  if (accepts(forged)) return 1;
  const clock::time_point began = clock::now();
  for (int time = 0; time < count; ++time) {
    if (!accepts(genuine)) return 1;
  }
  const std::chrono::duration<double, std::nano> taken = clock::now() - began;
  std::printf("%f\n", taken.count() / count);
  return 0;
}

#endif
