// The readers of a serial line and of an XBee module: after any noise, the next packet is read.

#include <algorithm>
#include <optional>

#include "node/links/serial_line.hpp"
#include "node/links/xbee_api.hpp"
#include "test/fuzz/target.hpp"

namespace fuzz {
namespace {

struct recording final : ae::kernel::byte_sink {
  byte_list bytes;

  void put(std::uint8_t byte) override { bytes.push_back(byte); }
};

// `feed` gives a payload when its byte ends one. Payloads of 1 to `limit` bytes are valid.
void check_stream(input& in, std::uint32_t limit, auto write, auto feed) {
  while (in.remaining_bytes() > 0) {
    recording line;
    line.bytes = some_bytes(in, 255);
    byte_list payload = some_bytes(in, 255);
    payload.resize(up_to(in, limit + 2), in.ConsumeIntegral<std::uint8_t>());
    const auto start = static_cast<std::uint32_t>(line.bytes.size());
    write(line, payload);
    const bool is_damaged = in.ConsumeBool();
    if (is_damaged) {
      const std::uint32_t last = static_cast<std::uint32_t>(line.bytes.size()) - 1;
      line.bytes[in.ConsumeIntegralInRange(start, last)] = in.ConsumeIntegral<std::uint8_t>();
    }

    std::optional<ae::byte_view> last;
    for (const std::uint8_t byte : line.bytes) {
      last = feed(byte);
      require(!last || last->size() <= limit, "a packet keeps to the limit");
    }
    if (is_damaged || payload.empty() || payload.size() > limit) continue;
    require(last && std::ranges::equal(*last, payload), "a sound packet is read after any noise");
  }
}

}  // namespace

void serial(input& in) {
  using namespace ae::kernel;
  const std::uint32_t limit = up_to(in, 1100);
  serial_reader reader(limit);
  check_stream(
      in, limit,
      [](byte_sink& line, ae::byte_view data) {
        write_packet(line, serial_channel::link, data, {});
      },
      [&](std::uint8_t byte) {
        const std::optional<serial_packet> packet = reader.feed(byte);
        return packet ? std::optional(packet->payload) : std::nullopt;
      });
}

void xbee(input& in) {
  using namespace ae::kernel::xbee;
  frame_reader reader;
  check_stream(
      in, frame_reader::data_limit,
      [](ae::kernel::byte_sink& line, ae::byte_view data) { write_frame(line, {data}); },
      [&](std::uint8_t byte) { return reader.feed(byte); });
}

}  // namespace fuzz
