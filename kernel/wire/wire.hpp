// lidl messages. docs/reference/lidl.md describes the format; packages/lidl-lang has the same codec
// in TypeScript, and generates the types that use these descriptors.

#ifndef AE_WIRE_WIRE_HPP
#define AE_WIRE_WIRE_HPP

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

// IWYU pragma: begin_exports
#include "wire/buffer.hpp"
#include "wire/descriptor.hpp"
#include "wire/scalars.hpp"
#include "wire/sequences.hpp"
#include "wire/structs.hpp"
#include "wire/unions.hpp"
// IWYU pragma: end_exports

namespace ae::wire {

// A message with one field for each descriptor. Each value is in its owned or its argument form.
template <class... D>
struct message {
  using held = std::tuple<typename D::held...>;

  static std::size_t size(const auto&... values) {
    writer measurer;
    append<root>(measurer, values...);
    return measurer.end;
  }

  // `out` has exactly `size(values...)` bytes, and all of them are written.
  static void encode(std::span<std::uint8_t> out, const auto&... values) {
    encode_lending(out, nullptr, values...);
  }

  // The same, but for the runs that `lender` takes.
  static void encode_lending(std::span<std::uint8_t> out, lender* lender, const auto&... values) {
    const std::size_t at = out.size() - root::size;
    writer to{.bytes = out.data(), .lender = lender};
    to.zero(at, out.size());
    root::write(to, at, values...);
    to.zero(to.end, at);
  }

  // Strings and sequences of numbers view `in`, which must outlive `out` and be aligned to 8.
  // If the message is not valid, `out` is left partly filled.
  [[nodiscard]] static bool decode(std::span<const std::uint8_t> in, held& out,
                                   std::span<const loan> loans = {}) {
    return std::apply([&](auto&... values) { return read(in, loans, values...); }, out);
  }

  // Copies everything, so `in` may have any alignment.
  [[nodiscard]] static bool decode_owned(std::span<const std::uint8_t> in, D::owned&... out) {
    return read(in, {}, out...);
  }

 private:
  using root = fields<D...>;

  static bool read(std::span<const std::uint8_t> bytes, std::span<const loan> loans,
                   auto&... values) {
    if (bytes.size() < root::size) return false;
    const std::size_t at = bytes.size() - root::size;
    reader in{bytes, loans};
    return in.claim(at, 1, root::size, root::align) && root::read(in, at, values...);
  }
};

}  // namespace ae::wire

#endif
