// The start of each block. docs/internals/formats.md has the format.

#ifndef AE_LIBRARY_STORES_BLOCK_HEADER_HPP
#define AE_LIBRARY_STORES_BLOCK_HEADER_HPP

#include <optional>

#include "device.hpp"
#include "encoding.hpp"

namespace stores {

enum class kind : std::uint16_t { key_value = 1, append_log = 2, file_system = 3 };

// Every version keeps the magic, the version and the checksum where they are, so that a newer
// format is never mistaken for an unused block.
struct block_header {
  static constexpr std::string_view magic = "AMBS";
  static constexpr u32 this_version = 1;
  static constexpr u32 size = 32;

  u32 version = this_version;
  kind holds{};
  geometry shape;
  u32 sequence = 0;  // Counts the blocks that were ever begun.
  u32 oldest = 0;    // The sequence of the first block that still counts.
  u32 note = 0;      // The store's own.

  std::string encode() const {
    std::string bytes(magic);
    add_number(bytes, version, 2);
    add_number(bytes, static_cast<u32>(holds), 2);
    for (const u32 each : {shape.block_size, shape.blocks, sequence, oldest, note}) {
      add_number(bytes, each);
    }
    add_number(bytes, crc32(bytes));
    return bytes;
  }

  // Nothing if it is erased, torn or no header at all.
  static std::optional<block_header> decode(std::string_view bytes) {
    if (!bytes.starts_with(magic)) return std::nullopt;
    if (number_at(bytes, 28) != crc32(bytes.substr(0, 28))) return std::nullopt;
    return block_header{.version = number_at(bytes, 4, 2),
                        .holds = static_cast<kind>(number_at(bytes, 6, 2)),
                        .shape = {number_at(bytes, 8), number_at(bytes, 12)},
                        .sequence = number_at(bytes, 16),
                        .oldest = number_at(bytes, 20),
                        .note = number_at(bytes, 24)};
  }
};

}  // namespace stores

#endif
