// Numbers and checksums as they are on a device. Bytes are held in strings.

#ifndef AE_LIBRARY_STORES_ENCODING_HPP
#define AE_LIBRARY_STORES_ENCODING_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace stores {

using u32 = std::uint32_t;

// Little-endian, in `width` bytes.
inline void add_number(std::string& to, std::size_t number, std::size_t width = 4) {
  for (std::size_t at = 0; at < width; ++at) to.push_back(static_cast<char>(number >> (8 * at)));
}

inline std::string bytes_of(u32 number) {
  std::string bytes;
  add_number(bytes, number);
  return bytes;
}

inline u32 number_at(std::string_view bytes, std::size_t offset, std::size_t width = 4) {
  u32 number = 0;
  for (std::size_t at = 0; at < width; ++at) {
    number |= u32{static_cast<std::uint8_t>(bytes[offset + at])} << (8 * at);
  }
  return number;
}

inline constexpr auto crc_table = [] {
  std::array<u32, 256> table{};
  for (u32 index = 0; index < table.size(); ++index) {
    u32 crc = index;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0xEDB8'8320U);
    table[index] = crc;
  }
  return table;
}();

// The CRC-32 of zlib and Ethernet. `before` is that of the bytes that came first.
inline u32 crc32(std::string_view bytes, u32 before = 0) {
  u32 crc = ~before;
  for (const char byte : bytes) {
    crc = crc_table[static_cast<std::uint8_t>(crc ^ byte)] ^ (crc >> 8U);
  }
  return ~crc;
}

}  // namespace stores

#endif
