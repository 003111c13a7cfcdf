#ifndef AE_WIRE_UNIONS_HPP
#define AE_WIRE_UNIONS_HPP

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "wire/buffer.hpp"
#include "wire/descriptor.hpp"
#include "wire/structs.hpp"

namespace ae::wire {

// The base of a generated union. Variants go by index, since two may have one type.
template <class Alternatives, class... T>
struct one_of {
  using alternatives = Alternatives;

  // The monostate is only ever held by a union with no variants.
  std::variant<T..., std::monostate> storage;

  [[nodiscard]] Alternatives alternative() const {
    return static_cast<Alternatives>(storage.index());
  }

  bool operator==(const one_of&) const = default;

 protected:
  template <std::size_t Index>
  static one_of make(auto value) {
    return {decltype(storage){std::in_place_index<Index>, std::move(value)}};
  }

  template <std::size_t Index>
  [[nodiscard]] const auto* get() const {
    return std::get_if<Index>(&storage);
  }
};

// Through the base, since a variant may be called `storage`.
template <class Alternatives, class... T>
const auto& storage_of(const one_of<Alternatives, T...>& value) {
  return value.storage;
}

template <class Alternatives, class... T>
auto& storage_of(one_of<Alternatives, T...>& value) {
  return value.storage;
}

// A one-byte tag, then the variant, at the alignment of the most aligned one.
template <class... D>
constexpr std::size_t union_size =
    largest({align_up(members_align<D...> + slot<D>::size, members_align<D...>)...});

template <class T, class... D>
struct tagged : fixed_layout<union_size<D...>, members_align<D...>, (slot<D>::has_pointers || ...)>,
                passed_by_reference<T> {
  static void write(writer& out, std::size_t at, const T& value) {
    const auto& storage = storage_of(value);
    out.store(at, static_cast<std::uint8_t>(storage.index()));
    choose(storage.index(), [&]<class Slot, std::size_t Index> {
      Slot::write(out, at + members_align<D...>, *std::get_if<Index>(&storage));
      return true;
    });
  }

  static bool read(reader& in, std::size_t at, T& value) {
    auto& storage = storage_of(value);
    return choose(in.load<std::uint8_t>(at), [&]<class Slot, std::size_t Index> {
      return Slot::read(in, at + members_align<D...>, storage.template emplace<Index>());
    });
  }

 private:
  // Runs `action` for the variant with this tag. False if there is none.
  static bool choose(std::size_t tag, const auto& action) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return ((tag == Index && action.template operator()<slot<D>, Index>()) || ...);
    }(std::index_sequence_for<D...>{});
  }
};

// Laid out as a union, whose tag is 1 if there is a value.
template <class D>
struct optional : fixed_layout<union_size<D>, slot<D>::align, slot<D>::has_pointers>,
                  passed_by_reference<std::optional<typename D::owned>> {
  static void write(writer& out, std::size_t at, const std::optional<typename D::owned>& value) {
    if (!value) return;
    out.store(at, std::uint8_t{1});
    slot<D>::write(out, at + slot<D>::align, *value);
  }

  static bool read(reader& in, std::size_t at, std::optional<typename D::owned>& value) {
    const auto tag = in.load<std::uint8_t>(at);
    value.reset();
    return tag == 0 || (tag == 1 && slot<D>::read(in, at + slot<D>::align, value.emplace()));
  }
};

// The result of a procedure that has none: an empty struct.
struct nothing : structure<std::monostate> {};

}  // namespace ae::wire

#endif
