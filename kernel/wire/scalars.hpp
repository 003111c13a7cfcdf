#ifndef AE_WIRE_SCALARS_HPP
#define AE_WIRE_SCALARS_HPP

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "wire/buffer.hpp"
#include "wire/descriptor.hpp"

namespace ae::wire {

template <class T>
struct scalar : fixed_layout<sizeof(T), sizeof(T)>, passed_by_value<T> {
  static void write(writer& out, std::size_t at, T value) { out.store(at, value); }

  static bool read(reader& in, std::size_t at, T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      const auto byte = in.load<std::uint8_t>(at);
      value = byte != 0;
      return byte <= 1;
    } else {
      value = in.load<T>(at);
      return true;
    }
  }
};

using boolean = scalar<bool>;
using i8 = scalar<std::int8_t>;
using i16 = scalar<std::int16_t>;
using i32 = scalar<std::int32_t>;
using i64 = scalar<std::int64_t>;
using u8 = scalar<std::uint8_t>;
using u16 = scalar<std::uint16_t>;
using u32 = scalar<std::uint32_t>;
using u64 = scalar<std::uint64_t>;
using f32 = scalar<float>;
using f64 = scalar<double>;

// Consecutive values of an enum, both ends included.
template <auto First, auto Last>
struct values {
  // Unsigned arithmetic wraps, so it serves negative values too.
  static constexpr auto first = static_cast<std::uint64_t>(First);
  static constexpr auto span = static_cast<std::uint64_t>(Last) - first;

  static constexpr bool contains(std::uint64_t value) { return value - first <= span; }
};

template <class Enum, class... Values>
struct enumeration : scalar<Enum> {
  static bool read(reader& in, std::size_t at, Enum& value) {
    value = in.load<Enum>(at);
    return (Values::contains(static_cast<std::uint64_t>(value)) || ...);
  }
};

}  // namespace ae::wire

#endif
