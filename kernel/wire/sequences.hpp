#ifndef AE_WIRE_SEQUENCES_HPP
#define AE_WIRE_SEQUENCES_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "wire/buffer.hpp"
#include "wire/descriptor.hpp"
#include "wire/scalars.hpp"

namespace ae::wire {

// Slots back to back.
template <class D>
struct elements {
  using element = D::owned;
  static constexpr std::size_t stride = slot<D>::size;
  // Any bytes are valid numbers. Bools need a check, and std::vector packs them.
  static constexpr bool are_numbers =
      std::is_arithmetic_v<element> && !slot<D>::has_pointers && !std::is_same_v<element, bool>;

  static void write(writer& out, std::size_t at, const auto& list) {
    if constexpr (are_numbers) {
      const element* const first = list.data();
      out.copy_or_lend(at, first, list.size() * stride);
    } else {
      for (std::size_t i = 0; i < list.size(); ++i) {
        slot<D>::write(out, at + (i * stride), static_cast<const element&>(list[i]));
      }
    }
  }

  // `list` already has its length.
  static bool read(reader& in, std::size_t at, auto& list) {
    if constexpr (are_numbers) {
      const std::size_t size = list.size() * stride;
      if (size != 0) __builtin_memcpy(list.data(), in.run(at, size), size);
    } else {
      for (std::size_t i = 0; i < list.size(); ++i) {
        if (!read_one(in, at + (i * stride), list[i])) return false;
      }
    }
    return true;
  }

  static bool read_one(reader& in, std::size_t at, element& value) {
    return slot<D>::read(in, at, value);
  }

  static bool read_one(reader& in, std::size_t at, std::vector<bool>::reference bit) {
    bool value = false;
    if (!slot<D>::read(in, at, value)) return false;
    bit = value;
    return true;
  }
};

template <class D, std::size_t Length>
struct array : fixed_layout<Length * slot<D>::size, slot<D>::align, slot<D>::has_pointers>,
               passed_by_reference<std::array<typename D::owned, Length>>,
               elements<D> {};

// Bools that a span can view, which those of a std::vector<bool> are not.
template <class Bits>
class unpacked {
 public:
  unpacked() = default;
  explicit unpacked(const Bits& bits) : bools_(new bool[bits.size()]), size_(bits.size()) {
    for (std::size_t i = 0; i < size_; ++i) bools_[i] = bits[i];
  }

  // Implicit, as every held value converts to its argument.
  operator std::span<const bool>() const { return {bools_.get(), size_}; }

 private:
  std::unique_ptr<bool[]> bools_;
  std::size_t size_ = 0;
};

// A count, padding up to the elements' alignment, and the elements.
template <class D>
struct vector {
  using owned = std::vector<typename D::owned>;
  using argument = std::span<const typename D::owned>;
  using held = std::conditional_t<
      elements<D>::are_numbers, argument,
      std::conditional_t<std::is_same_v<typename D::owned, bool>, unpacked<owned>, owned>>;
  static constexpr std::size_t size = sizeof(word);
  static constexpr std::size_t align = sizeof(word);
  static constexpr bool has_pointers = slot<D>::has_pointers;
  static constexpr bool is_indirect = true;

  static std::size_t end(std::size_t at, const auto& list) {
    return start(at) + (list.size() * elements<D>::stride);
  }

  static std::size_t run_start(std::size_t at)
    requires elements<D>::are_numbers
  {
    return start(at);
  }

  static void write(writer& out, std::size_t at, const auto& list) {
    out.store(at, static_cast<word>(list.size()));
    elements<D>::write(out, start(at), list);
  }

  static bool read(reader& in, std::size_t at, owned& list) {
    const auto count = in.load<word>(at);
    if (!claim(in, at, count)) return false;
    if constexpr (has_pointers) {
      // An element may be far larger than its pointer, so room is made only as they prove valid.
      list.clear();
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t pointer = start(at) + (i * elements<D>::stride);
        if (!elements<D>::read_one(in, pointer, list.emplace_back())) return false;
      }
      return true;
    } else {
      list = owned(count);
      return elements<D>::read(in, start(at), list);
    }
  }

  static bool read(reader& in, std::size_t at, unpacked<owned>& list) {
    owned bits;
    if (!read(in, at, bits)) return false;
    list = unpacked<owned>(bits);
    return true;
  }

  // Views the message in place.
  static bool read(reader& in, std::size_t at, argument& list) {
    const auto count = in.load<word>(at);
    if (!claim(in, at, count)) return false;
    const std::uint8_t* first = in.run(start(at), count * elements<D>::stride);
    // A caller's misaligned buffer is refused here, rather than faulting in a service.
    if (reinterpret_cast<std::uintptr_t>(first) % D::align != 0) return false;
    list = {reinterpret_cast<const D::owned*>(first), count};
    return true;
  }

 private:
  static constexpr std::size_t start(std::size_t at) { return align_up(at + size, slot<D>::align); }

  static bool claim(reader& in, std::size_t at, word count) {
    return in.claim(start(at), count, elements<D>::stride, slot<D>::align);
  }
};

// Laid out as a vector of bytes, which need not be UTF-8.
struct string : vector<scalar<char>> {
  using owned = std::string;
  using argument = std::string_view;
  using held = std::string_view;

  static std::size_t end(std::size_t at, std::string_view text) { return vector::end(at, text); }
  static void write(writer& out, std::size_t at, std::string_view text) {
    vector::write(out, at, text);
  }

  static bool read(reader& in, std::size_t at, auto& text) {
    std::span<const char> bytes;
    if (!vector::read(in, at, bytes)) return false;
    text = std::string_view{bytes.data(), bytes.size()};
    return true;
  }
};

}  // namespace ae::wire

#endif
