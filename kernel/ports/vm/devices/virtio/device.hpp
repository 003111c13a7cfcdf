// What every virtio device has, on either bus: sections 2 and 3 of the specification.

#ifndef AE_PORTS_VM_DEVICES_VIRTIO_DEVICE_HPP
#define AE_PORTS_VM_DEVICES_VIRTIO_DEVICE_HPP

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "ports/vm/devices/virtio/queue.hpp"
#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/interrupts.hpp"

namespace ae::vm::virtio {

enum class device_type : std::uint8_t { network = 1, block = 2, entropy = 4 };

// A driver calls `negotiate`, `open_queue` for each in order, and `start`. If either of the first
// two fails, the device has been abandoned.
class device : public interrupt_source {
 public:
  struct place {
    std::uint32_t type;
    unsigned line;
    std::uintptr_t settings;  // 0 if it has none.
    bool is_legacy;
  };

  bool is(device_type type) const { return place_.type == static_cast<std::uint32_t>(type); }
  bool is_legacy() const { return place_.is_legacy; }

  // Takes those of the `wanted` features that it offers, and all that are `needed`. Each is a bit
  // below 32.
  [[nodiscard]] bool negotiate(std::uint32_t wanted, std::uint32_t needed = 0);
  bool has(std::uint32_t features) const { return (features_ & features) == features; }
  // Null if the device has no such queue, or only a smaller one.
  std::unique_ptr<queue> open_queue(std::uint16_t index, std::uint16_t size);
  void start();
  // It then uses no memory, and raises no interrupt.
  void reset();
  // The same, and tells the host that the driver has given up on it.
  void abandon();

  void submit(std::uint16_t index, queue& to, std::uint16_t first,
              std::initializer_list<queue::buffer> buffers);
  // Makes the one request of queue 0, and holds up the node until it is done. Gives how much was
  // written. A device that takes longer than `patience` is abandoned.
  std::optional<std::uint32_t> ask(queue& to, std::initializer_list<queue::buffer> buffers,
                                   micros patience);

  template <class Value>
  Value setting(std::size_t offset) const {
    return place_.settings == 0 ? 0 : device_register<Value>(place_.settings + offset);
  }

 protected:
  explicit device(const place& where) : place_(where) {}
  ~device() = default;

 private:
  bool agree_on(std::uint32_t wanted, std::uint32_t needed);

  virtual std::uint8_t status() = 0;
  virtual void set_status(std::uint8_t bits) = 0;
  // `half` is 0 for the low 32 features, and 1 for the high.
  virtual std::uint32_t offered_features(std::uint32_t half) = 0;
  virtual void accept_features(std::uint32_t half, std::uint32_t bits) = 0;
  virtual bool attach(std::uint16_t index, const queue& rings) = 0;
  virtual void notify(std::uint16_t index) = 0;

  place place_;
  std::uint32_t features_ = 0;
};

// They last as long as the kernel.
using device_list = std::vector<device*>;

// Each is left reset, whatever the firmware did with it.
device_list find_devices(std::string_view command_line);

}  // namespace ae::vm::virtio

#endif
