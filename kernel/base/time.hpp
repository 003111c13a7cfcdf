#ifndef AE_BASE_TIME_HPP
#define AE_BASE_TIME_HPP

#include <cstdint>

namespace ae {

// A time since the node's boot, or a length of time, in microseconds.
using micros = std::uint64_t;

inline constexpr micros never = UINT64_MAX;
inline constexpr micros millisecond = 1000;
inline constexpr micros second = 1000 * millisecond;

// `start + length`, stopping at `never`.
constexpr micros after(micros start, micros length) {
  return length < never - start ? start + length : never;
}

}  // namespace ae

#endif
