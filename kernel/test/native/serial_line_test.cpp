#include "node/links/serial_line.hpp"

#include <doctest/doctest.h>

#include <vector>

namespace {

using byte_list = std::vector<std::uint8_t>;

struct recorded_line final : ae::kernel::byte_sink {
  byte_list sent;

  void put(std::uint8_t byte) override { sent.push_back(byte); }
  void write(const byte_list& payload) {
    write_packet(*this, ae::kernel::serial_channel::owner, payload, {});
  }

  std::vector<byte_list> read(std::size_t limit) const {
    ae::kernel::serial_reader reader(limit);
    std::vector<byte_list> payloads;
    for (const std::uint8_t byte : sent) {
      if (const auto packet = reader.feed(byte)) {
        payloads.emplace_back(packet->payload.begin(), packet->payload.end());
      }
    }
    return payloads;
  }
};

}  // namespace

TEST_CASE("damage to any bit of a packet loses that packet alone") {
  const byte_list first = {0xC0, 0xDB, 0xDC, 0xDD, 0};
  const byte_list second = {1, 2, 3};
  recorded_line line;
  line.write(first);
  const std::size_t length = line.sent.size();
  line.write(second);
  REQUIRE(line.read(16) == std::vector{first, second});

  for (std::size_t bit = 0; bit < 8 * length; ++bit) {
    recorded_line damaged = line;
    damaged.sent[bit / 8] ^= 1U << (bit % 8);
    const std::vector<byte_list> read = damaged.read(16);
    CHECK((read == std::vector<byte_list>{second} || read == std::vector{first, second}));
  }
}

TEST_CASE("a packet over the limit is dropped, and the next is read") {
  recorded_line line;
  line.write(byte_list(1001, 7));
  line.write(byte_list(1000, 8));
  CHECK(line.read(1000) == std::vector<byte_list>{byte_list(1000, 8)});
}
