// virtio-net: section 5.1 of the specification, with no offloads.

#ifndef AE_PORTS_VM_DEVICES_VIRTIO_NETWORK_CARD_HPP
#define AE_PORTS_VM_DEVICES_VIRTIO_NETWORK_CARD_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "net/card.hpp"
#include "ports/vm/devices/virtio/device.hpp"

namespace ae::vm::virtio {

class network_card final : public net::card {
 public:
  // Null if the device will not do. The card lasts as long as the kernel.
  static network_card* open(device& found);
  // Until then the device is idle.
  void start();

  net::mac_address address() const override { return address_; }
  bool check_cable() override;
  void send(net::parts frame) override;
  std::optional<byte_view> receive() override;

  micros now() override;
  std::uint32_t random() override;

 private:
  static constexpr std::size_t largest_header = 12;
  using packet = std::array<std::uint8_t, largest_header + largest_frame>;

  // Each descriptor has its own packet.
  struct direction {
    std::unique_ptr<queue> rings;
    std::unique_ptr<packet[]> packets;
  };

  explicit network_card(device& found) : device_(found) {}
  std::size_t header_size() const { return device_.is_legacy() ? 10 : largest_header; }

  device& device_;
  net::mac_address address_{};
  direction in_;
  direction out_;
  std::optional<std::uint16_t> being_read_;
  std::uint16_t next_out_ = 0;
  bool has_failed_ = false;
};

}  // namespace ae::vm::virtio

#endif
