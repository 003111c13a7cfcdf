#include "node/links/xbee_api.hpp"

#include <utility>

namespace ae::kernel::xbee {
namespace {

constexpr std::uint8_t delimiter = 0x7E;
constexpr std::uint8_t escape_mark = 0x7D;
constexpr std::uint8_t xon = 0x11;
constexpr std::uint8_t xoff = 0x13;
constexpr std::uint8_t escape_mask = 0x20;
// What the data and the checksum add up to.
constexpr std::uint8_t sound_sum = 0xFF;

void put_escaped(byte_sink& line, std::uint8_t byte) {
  const bool is_special = byte == delimiter || byte == escape_mark || byte == xon || byte == xoff;
  if (is_special) line.put(escape_mark);
  line.put(is_special ? byte ^ escape_mask : byte);
}

std::uint8_t sum_of(byte_view data) {
  std::uint8_t sum = 0;
  for (const std::uint8_t byte : data) sum += byte;
  return sum;
}

}  // namespace

void write_frame(byte_sink& line, std::initializer_list<byte_view> parts) {
  std::size_t length = 0;
  for (const byte_view part : parts) length += part.size();
  line.put(delimiter);
  put_escaped(line, length >> 8U);
  put_escaped(line, length & 0xFFU);
  std::uint8_t checksum = sound_sum;
  for (const byte_view part : parts) {
    for (const std::uint8_t byte : part) put_escaped(line, byte);
    checksum -= sum_of(part);
  }
  put_escaped(line, checksum);
}

std::optional<byte_view> frame_reader::feed(std::uint8_t byte) {
  const bool was_escaped = std::exchange(is_escaped_, byte == escape_mark);
  if (byte == delimiter) {
    is_in_frame_ = true;
    filled_ = 0;
    return std::nullopt;
  }
  if (!is_in_frame_ || is_escaped_) return std::nullopt;
  buffer_[filled_++] = was_escaped ? byte ^ escape_mask : byte;
  if (filled_ < length_size) return std::nullopt;

  const std::size_t length = (std::size_t{buffer_[0]} << 8U) | buffer_[1];
  is_in_frame_ = length > 0 && length <= data_limit;
  if (!is_in_frame_ || filled_ <= length_size + length) return std::nullopt;
  is_in_frame_ = false;
  const byte_view checked = byte_view(buffer_).subspan(length_size, length + 1);
  if (sum_of(checked) != sound_sum) return std::nullopt;
  return checked.first(length);
}

}  // namespace ae::kernel::xbee
