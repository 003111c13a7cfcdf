#ifndef AE_WIRE_STRUCTS_HPP
#define AE_WIRE_STRUCTS_HPP

#include <cstddef>
#include <initializer_list>

#include "wire/buffer.hpp"
#include "wire/descriptor.hpp"

namespace ae::wire {

// At least 1, as an empty struct's size and alignment are.
constexpr std::size_t largest(std::initializer_list<std::size_t> sizes) {
  std::size_t most = 1;
  for (const std::size_t size : sizes) most = size > most ? size : most;
  return most;
}

// Hands out the offsets of consecutive fields, by the rules of C.
struct field_offsets {
  std::size_t end = 0;

  template <class D>
  constexpr std::size_t next() {
    end = align_up(end, slot<D>::align) + slot<D>::size;
    return end - slot<D>::size;
  }
};

template <class... D>
constexpr std::size_t members_align = largest({slot<D>::align...});

template <class... D>
constexpr std::size_t fields_size() {
  field_offsets offsets;
  (offsets.next<D>(), ...);
  return align_up(largest({offsets.end}), members_align<D...>);
}

// A struct whose fields are passed one by one.
template <class... D>
struct fields
    : fixed_layout<fields_size<D...>(), members_align<D...>, (slot<D>::has_pointers || ...)> {
  static void write([[maybe_unused]] writer& out, [[maybe_unused]] std::size_t at,
                    const auto&... values) {
    [[maybe_unused]] field_offsets offsets;
    (slot<D>::write(out, at + offsets.next<D>(), values), ...);
  }

  static bool read([[maybe_unused]] reader& in, [[maybe_unused]] std::size_t at, auto&... values) {
    [[maybe_unused]] field_offsets offsets;
    return (slot<D>::read(in, at + offsets.next<D>(), values) && ...);
  }
};

template <class D, auto Member>
struct field;

template <class T, class... Fields>
struct structure;

template <class T, class... D, auto... Member>
struct structure<T, field<D, Member>...> : fields<D...>, passed_by_reference<T> {
  static void write(writer& out, std::size_t at, [[maybe_unused]] const T& value) {
    fields<D...>::write(out, at, value.*Member...);
  }

  static bool read(reader& in, std::size_t at, [[maybe_unused]] T& value) {
    return fields<D...>::read(in, at, value.*Member...);
  }
};

}  // namespace ae::wire

#endif
