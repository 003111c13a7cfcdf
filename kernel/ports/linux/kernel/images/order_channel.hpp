// How a node's host hands it a new image: lines of text on the socket of `--orders DESCRIPTOR`.
// docs/internals/protocols.md has the format.

#ifndef AE_PORTS_LINUX_KERNEL_IMAGES_ORDER_CHANNEL_HPP
#define AE_PORTS_LINUX_KERNEL_IMAGES_ORDER_CHANNEL_HPP

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "node/table.hpp"
#include "ports/linux/kernel/os/event_loop.hpp"

namespace ae::linux_port {

struct order {
  std::string image_path;
  std::vector<std::string> udp_options;  // The value of each.
};

class order_channel final : public watcher {
 public:
  using watcher::watcher;

  // The next that has come whole. A line that is no order is refused here.
  std::optional<order> take();

  void report_running(const kernel::table& plan) const;
  void refuse(std::string_view reason) const { answer("refused", reason); }
  // The image is sound, but the node cannot take it as it runs.
  void ask_for_restart(std::string_view reason) const { answer("restart", reason); }

 private:
  void on_input() override;
  std::optional<order> parse(std::string_view line) const;
  void answer(std::string_view verb, std::string_view text) const;

  std::string unread_;
  bool is_skipping_ = false;  // The rest of a line that is too long.
};

}  // namespace ae::linux_port

#endif
