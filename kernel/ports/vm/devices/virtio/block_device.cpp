#include "ports/vm/devices/virtio/block_device.hpp"

#include "ports/vm/group_abi.hpp"

namespace ae::vm::virtio {
namespace {

constexpr std::uint32_t read_only = 1U << 5U;
// A device without it has no cache.
constexpr std::uint32_t can_flush = 1U << 9U;

struct block_request {
  static constexpr std::uint32_t read = 0;
  static constexpr std::uint32_t write = 1;
  static constexpr std::uint32_t flush = 4;

  std::uint32_t kind;
  std::uint32_t reserved = 0;
  std::uint64_t sector;
};

}  // namespace

std::unique_ptr<block_device> block_device::open(device& found) {
  if (!found.negotiate(read_only | can_flush)) return nullptr;
  std::unique_ptr<queue> requests = found.open_queue(0, 4);
  if (!requests) return nullptr;
  found.start();
  return std::unique_ptr<block_device>(new block_device(found, std::move(requests)));
}

std::uint64_t block_device::size() const {
  const std::uint64_t high = device_.setting<std::uint32_t>(4);
  return (high << 32U | device_.setting<std::uint32_t>(0)) * sector_size;
}

bool block_device::is_read_only() const { return device_.has(read_only); }

bool block_device::read(std::uint64_t offset, std::span<std::uint8_t> into) {
  return ask(block_request::read, offset, to_fill(into));
}

bool block_device::write(std::uint64_t offset, byte_view bytes) {
  return ask(block_request::write, offset, queue::buffer{bytes}) &&
         (!device_.has(can_flush) || ask(block_request::flush, 0, std::nullopt));
}

bool block_device::ask(std::uint32_t kind, std::uint64_t offset,
                       std::optional<queue::buffer> data) {
  constexpr micros patience = 30 * second;
  const block_request request{.kind = kind, .sector = offset / sector_size};
  std::uint8_t error = UINT8_MAX;
  const queue::buffer head{bytes_of(request)};
  const queue::buffer tail = to_fill(writable_bytes_of(error));
  const auto done = data ? device_.ask(*requests_, {head, *data, tail}, patience)
                         : device_.ask(*requests_, {head, tail}, patience);
  return done && error == 0;
}

}  // namespace ae::vm::virtio
