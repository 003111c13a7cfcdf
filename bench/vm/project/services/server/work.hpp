// What is done with an argument. The Linux guest compiles this too.

#ifndef BENCH_WORK_HPP
#define BENCH_WORK_HPP

#include <cstddef>
#include <cstdint>
#include <span>

namespace work {

// Four words, evenly spaced, which at 32 bytes is all of them.
inline std::uint64_t sample(std::span<const std::uint64_t> words) {
  const std::size_t step = words.size() / 4;
  return words[0] + words[step] + words[2 * step] + words[3 * step];
}

// The pragmas give both guests the same loops, whatever else they are compiled with.
inline std::uint64_t sum(std::span<const std::uint64_t> words) {
  std::uint64_t total = 0;
#pragma clang loop vectorize(disable) unroll_count(8)
  for (const std::uint64_t word : words) total += word;
  return total;
}

inline void fill(std::span<std::uint64_t> words, std::uint64_t value) {
#pragma clang loop vectorize(disable) unroll_count(8)
  for (std::uint64_t& word : words) word = value;
}

// Makes the argument of call number `serial` out of words that began as ones. Gives its answer.
inline std::uint64_t prepare(std::span<std::uint64_t> words, bool whole, std::uint64_t serial) {
  if (whole) {
    fill(words, serial);
    return serial * words.size();
  }
  words[0] = serial;
  return serial + 3;
}

}  // namespace work

#endif
