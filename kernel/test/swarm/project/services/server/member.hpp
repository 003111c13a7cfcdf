// What every service of this project has.

#ifndef SWARM_MEMBER_HPP
#define SWARM_MEMBER_HPP

#include "service.hpp"

// Constant, so that a large message costs a board no RAM until it is sent.
inline constexpr auto noise = [] {
  std::array<std::uint8_t, 32 * std::size_t{1024}> bytes{};
  std::uint32_t state = 1;
  for (std::uint8_t& byte : bytes) byte = (state = (state * 1664525) + 1013904223) >> 24U;
  return bytes;
}();

// Up to 30 KiB that differ from those of the ids nearby.
inline std::span<const std::uint8_t> pattern(std::uint32_t id, std::size_t size) {
  return std::span(noise).subspan(id % 2039, size);
}

inline bool is_pattern(std::uint32_t id, std::span<const std::uint8_t> data) {
  return std::ranges::equal(data, pattern(id, data.size()));
}

class member : public ae::service {
 public:
  static bool ping() { return true; }

  static bool crash(swarm::ending how) {
    if (how == swarm::ending::trap) __builtin_trap();
    while (true) {
    }
  }
};

#endif
