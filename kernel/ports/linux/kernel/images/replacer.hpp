#ifndef AE_PORTS_LINUX_KERNEL_IMAGES_REPLACER_HPP
#define AE_PORTS_LINUX_KERNEL_IMAGES_REPLACER_HPP

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "node/handover/adoption.hpp"
#include "node/node.hpp"
#include "ports/linux/kernel/groups/group_set.hpp"
#include "ports/linux/kernel/images/installation.hpp"
#include "ports/linux/kernel/images/order_channel.hpp"
#include "ports/linux/kernel/links.hpp"
#include "ports/linux/kernel/revoked_list.hpp"

namespace ae::linux_port {

// Carries out the host's orders to run another image, and the owner's to drain. The kernel cannot
// see a call in a lane, so the lanes that either concerns are emptied before the kernel is told.
class replacer final : kernel::adopting_port {
 public:
  // What an image changes.
  struct parts {
    installation& installed;
    group_set& groups;
    revoked_list& revoked;
    linux_port::links* links;
  };

  // `orders` is negative if the node takes none.
  replacer(kernel::node& node, event_loop& loop, int orders, const parts& changed);

  // The first tells the host that the node runs. Returns when to poll again, unless something wakes
  // the node before.
  micros poll();
  // Stands in for `optional_parts::drain`.
  void drain(kernel::return_address asker);
  // For a node that is about to reboot: it is to come back with the image that it was given.
  void install_now();

 private:
  enum class stage : std::uint8_t { booting, idle, preparing, adopting, draining };

  bool has_same_code(std::uint32_t running_group, std::uint32_t next_group) override;
  void switch_to(const kernel::table& next, std::span<const std::uint32_t> kept_from) override;

  void begin(order given);
  std::string_view reason_to_restart(const node_image& next) const;
  void empty_lanes(const kernel::table& next, std::span<const std::uint32_t> kept);
  void begin_adopting();

  kernel::node& node_;
  parts parts_;
  order_channel orders_;
  std::unique_ptr<kernel::adopter> adopter_;
  stage stage_ = stage::booting;
  std::optional<micros> lanes_due_;  // While they are being emptied.
  kernel::return_address drain_asker_;
  std::unique_ptr<node_image> next_;
  std::vector<std::string> next_udp_options_;
  std::vector<std::uint32_t> kept_;  // The ids of the groups that `next_` does not change.
  std::optional<node_image> first_;  // The kernel booted with its table.
};

}  // namespace ae::linux_port

#endif
