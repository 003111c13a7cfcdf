// A split virtqueue: section 2.7 of the virtio 1.2 specification.

#ifndef AE_PORTS_VM_DEVICES_VIRTIO_QUEUE_HPP
#define AE_PORTS_VM_DEVICES_VIRTIO_QUEUE_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "base/bytes.hpp"

namespace ae::vm::virtio {

// It reads back nothing that it has written, and checks all that the device has.
class queue {
 public:
  static constexpr std::uint16_t largest = 128;
  // Of the used ring. A legacy device is told this, and works out the same layout.
  static constexpr std::size_t alignment = 64;

  struct buffer {
    byte_view memory;  // At its physical address.
    bool is_for_writing = false;
  };

  struct completion {
    std::uint16_t first;
    std::uint32_t written;  // No more than its buffers hold.
  };

  // `page` is zeros, and `size` a power of two up to `largest`.
  queue(std::uintptr_t page, std::uint16_t size) : page_(page), size_(size) {}

  std::uint16_t size() const { return size_; }
  std::uintptr_t descriptors() const { return page_; }
  std::uintptr_t driver_area() const;
  std::uintptr_t device_area() const;

  // Makes one request of the descriptors from `first` on, which must be free.
  void offer(std::uint16_t first, std::initializer_list<buffer> buffers);
  bool is_offered(std::uint16_t first) const { return requests_[first].is_offered; }
  // Asked after an offer. A device that is already at work on the queue needs no telling.
  bool wants_notice() const;
  void forgo_interrupts();

  std::optional<completion> take();
  // The device has finished something that it was not given. It is not listened to again.
  bool is_broken() const { return is_broken_; }

 private:
  struct request {
    std::uint32_t room = 0;
    bool is_offered = false;
  };

  std::uintptr_t page_;
  std::uint16_t size_;
  std::uint16_t offered_ = 0;  // Both count for ever, and wrap.
  std::uint16_t taken_ = 0;
  bool is_broken_ = false;
  std::array<request, largest> requests_{};
};

inline queue::buffer to_fill(std::span<std::uint8_t> memory) { return {memory, true}; }

}  // namespace ae::vm::virtio

#endif
