#include <doctest/doctest.h>

#include <array>
#include <cstdint>

#include "ports/vm/devices/virtio/queue.hpp"

namespace {

namespace virtio = ae::vm::virtio;

// A queue of four, and a device that says whatever the test likes.
struct scripted_device {
  alignas(virtio::queue::alignment) std::array<std::uint32_t, 64> page{};
  std::array<std::uint8_t, 10> buffer{};
  virtio::queue rings{reinterpret_cast<std::uintptr_t>(page.data()), 4};
  std::uint16_t finished = 0;

  void offer(std::uint16_t first) { rings.offer(first, {{buffer}, virtio::to_fill(buffer)}); }

  void finish(std::uint32_t first, std::uint32_t written, std::uint16_t count = 1) {
    const std::size_t used = (rings.device_area() - rings.descriptors()) / sizeof page[0];
    page[used + 1 + (std::size_t{2} * (finished % 4U))] = first;
    page[used + 2 + (std::size_t{2} * (finished % 4U))] = written;
    finished += count;
    page[used] = std::uint32_t{finished} << 16U;
  }

  // -1 if nothing is finished.
  int take_length() {
    const auto done = rings.take();
    return done ? static_cast<int>(done->written) : -1;
  }
};

TEST_CASE_FIXTURE(scripted_device, "a virtqueue goes on when its counters wrap") {
  int total = 0;
  for (int round = 0; round < 35'000; ++round) {
    offer(0);
    offer(2);
    finish(2, 1);
    finish(0, 2);
    total += take_length();
    total += 10 * take_length();
  }
  CHECK(total == 35'000 * 21);
  CHECK(take_length() == -1);
  CHECK(!rings.is_broken());
}

TEST_CASE_FIXTURE(scripted_device, "a device's length is cut to what it could have written") {
  offer(0);
  page[6] = UINT32_MAX;  // The descriptor's own size.
  finish(0, UINT32_MAX);
  CHECK(take_length() == 10);
}

TEST_CASE_FIXTURE(scripted_device, "a device that finishes what it was not given is not heard") {
  offer(0);
  offer(2);
  finish(2, 1);
  CHECK(take_length() == 1);
  SUBCASE("past the table") { finish(0x1'0000, 1); }
  SUBCASE("the middle of a request") { finish(1, 1); }
  SUBCASE("twice") { finish(2, 1); }
  SUBCASE("more than there are") { finish(0, 1, 2); }
  CHECK(take_length() == -1);
  CHECK(rings.is_broken());
  finished = 1;
  finish(0, 1);
  CHECK(take_length() == -1);
}

}  // namespace
