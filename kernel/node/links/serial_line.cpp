#include "node/links/serial_line.hpp"

#include <algorithm>

namespace ae::kernel {
namespace {

constexpr std::uint8_t end = 0xC0;
constexpr std::uint8_t escape = 0xDB;
constexpr std::uint8_t escaped_end = 0xDC;
constexpr std::uint8_t escaped_escape = 0xDD;

constexpr std::size_t overhead = sizeof(serial_channel) + sizeof(std::uint32_t);
// The buffer grows by this much, and is let go after a packet that needed more.
constexpr std::size_t buffer_step = 512;

// Bit by bit: a UART is slow, and a table would cost a board 1 KiB.
std::uint32_t crc32(byte_view data, std::uint32_t so_far = 0) {
  std::uint32_t crc = ~so_far;
  for (const std::uint8_t byte : data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0xEDB88320U : 0U);
  }
  return ~crc;
}

void write_escaped(byte_sink& line, byte_view data) {
  for (const std::uint8_t byte : data) {
    if (byte == end || byte == escape) {
      line.put(escape);
      line.put(byte == end ? escaped_end : escaped_escape);
    } else {
      line.put(byte);
    }
  }
}

}  // namespace

void write_packet(byte_sink& line, serial_channel channel, byte_view head, byte_view body) {
  const std::uint32_t checksum = crc32(body, crc32(head, crc32(bytes_of(channel))));
  line.put(end);  // Ends whatever noise came before.
  for (const byte_view part : {bytes_of(channel), head, body, bytes_of(checksum)}) {
    write_escaped(line, part);
  }
  line.put(end);
}

std::optional<serial_packet> serial_reader::feed(std::uint8_t byte) {
  if (length_ == 0 && buffer_.size() > buffer_step) buffer_ = {};
  const bool was_escaped = std::exchange(is_escaped_, byte == escape);
  if (byte == end) return end_packet();
  if (byte == escape) return std::nullopt;
  if (was_escaped) byte = byte == escaped_end ? end : escape;
  append(byte);
  return std::nullopt;
}

void serial_reader::append(std::uint8_t byte) {
  if (!is_lost_ && length_ == buffer_.size()) {
    const std::size_t grown = std::min(length_ + buffer_step, payload_limit_ + overhead);
    is_lost_ = grown == length_ || !buffer_.resize(grown);
  }
  if (!is_lost_) buffer_.span()[length_++] = byte;
}

std::optional<serial_packet> serial_reader::end_packet() {
  const std::size_t length = std::exchange(length_, 0);
  if (std::exchange(is_lost_, false) || length < overhead) return std::nullopt;
  const std::span<std::uint8_t> checked = buffer_.span().first(length - sizeof(std::uint32_t));
  byte_view checksum = buffer_.view().subspan(checked.size());
  const auto channel = serial_channel{checked[0]};
  if (take<std::uint32_t>(checksum) != crc32(checked) || channel > serial_channel::owner) {
    return std::nullopt;
  }
  return serial_packet{channel, checked.subspan(1)};
}

}  // namespace ae::kernel
