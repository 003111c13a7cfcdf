// A descriptor D stands for one lidl type. It has:
//
//   owned, argument, held   the C++ types that own it, pass it, and keep it once decoded
//   size, align             its layout; for a string or a vector, that of the count
//   has_pointers            whether its own bytes hold any
//   is_indirect             whether, as a member, it is behind a pointer
//   end(at, value)          where its own bytes end if they start at `at`
//   write(out, at, value)   appends what it points at, and stores its own bytes at `at`
//   read(in, at, value)     validates and decodes; `size` bytes at `at` are already claimed

#ifndef AE_WIRE_DESCRIPTOR_HPP
#define AE_WIRE_DESCRIPTOR_HPP

#include <cstddef>
#include <type_traits>

#include "wire/buffer.hpp"

namespace ae::wire {

// The descriptor of an enum, a struct or a union. Generated code specialises it.
template <class T>
struct named;

template <std::size_t Size, std::size_t Align, bool HasPointers = false>
struct fixed_layout {
  static constexpr std::size_t size = Size;
  static constexpr std::size_t align = Align;
  static constexpr bool has_pointers = HasPointers;
  static constexpr bool is_indirect = HasPointers;

  static constexpr std::size_t end(std::size_t at, const auto&... /*value*/) { return at + Size; }
};

template <class T>
struct passed_by_value {
  using owned = T;
  using argument = T;
  using held = T;
};

template <class T>
struct passed_by_reference {
  using owned = T;
  using argument = const T&;
  using held = T;
};

// Appends a value after all that it points at, and gives its offset. Measuring those children
// first tells where their pointers go, so nothing has to be remembered or allocated.
template <class D>
std::size_t append(writer& out, const auto&... value) {
  writer children{.end = out.end};
  if constexpr (D::has_pointers) D::write(children, 0, value...);
  const std::size_t at = align_up(children.end, D::align);
  const std::size_t end = D::end(at, value...);
  if (out.bytes != nullptr) {
    // A run of numbers has no padding, and may be large, or not be written at all.
    if constexpr (requires { D::run_start(at); }) {
      out.zero(children.end, D::run_start(at));
    } else {
      out.zero(children.end, end);
    }
    D::write(out, at, value...);
  }
  out.end = end;
  return at;
}

// Holds the distance back to its target. In C++ it is simply the target.
template <class D>
struct ptr : fixed_layout<sizeof(word), sizeof(word), true> {
  using owned = D::owned;
  using argument = D::argument;
  using held = D::held;
  static constexpr bool is_indirect = false;

  static void write(writer& out, std::size_t at, const auto& value) {
    out.store(at, static_cast<word>(at - append<D>(out, value)));
  }

  static bool read(reader& in, std::size_t at, auto& value) {
    const auto distance = in.load<word>(at);
    return distance >= D::size && distance <= at && in.claim(at - distance, 1, D::size, D::align) &&
           D::read(in, at - distance, value);
  }
};

// What stands for D as a field, a variant or an element.
template <class D>
using slot = std::conditional_t<D::is_indirect, ptr<D>, D>;

// Spells `ptr<T>` among a generic's arguments, where it must differ from T.
template <class T>
struct ptr_to {};

}  // namespace ae::wire

#endif
