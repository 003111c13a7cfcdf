// virtio-blk: section 5.2 of the specification, one request at a time.

#ifndef AE_PORTS_VM_DEVICES_VIRTIO_BLOCK_DEVICE_HPP
#define AE_PORTS_VM_DEVICES_VIRTIO_BLOCK_DEVICE_HPP

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "base/bytes.hpp"
#include "ports/vm/devices/virtio/device.hpp"

namespace ae::vm::virtio {

// Offsets and sizes are in bytes, and are whole sectors.
class block_device {
 public:
  // Null if the device will not do.
  static std::unique_ptr<block_device> open(device& found);

  std::uint64_t size() const;
  bool is_read_only() const;

  [[nodiscard]] bool read(std::uint64_t offset, std::span<std::uint8_t> into);
  // Returns once the bytes would outlast the host's power, so writes keep their order.
  [[nodiscard]] bool write(std::uint64_t offset, byte_view bytes);

 private:
  block_device(device& found, std::unique_ptr<queue> requests)
      : device_(found), requests_(std::move(requests)) {}
  bool ask(std::uint32_t kind, std::uint64_t offset, std::optional<queue::buffer> data);

  device& device_;
  std::unique_ptr<queue> requests_;
};

}  // namespace ae::vm::virtio

#endif
