#include "ports/linux/kernel/machine.hpp"

#include <algorithm>
#include <memory>

namespace ae::linux_port {

machine::machine(installation& installed)
    : installed_(installed),
      revoked_(installed.image().plan(), files_.revoked()),
      groups_(installed, files_, loop_) {}

bool machine::run() {
  kernel::optional_parts parts = kernel::these_parts;
  if (parts.drain != nullptr) {
    parts.drain = [](kernel::node& owner, kernel::return_address asker) {
      static_cast<machine&>(owner.machine()).replacer_->drain(asker);
    };
  }
  kernel::node node(*this, installed_.image().plan(), parts);
  const std::span options = files_.other_options();
  if (this_links == nullptr && !options.empty()) {
    give_up({"This node has no links, so it takes no options for them."});
  }
  const std::unique_ptr<links> opened =
      this_links != nullptr ? this_links(loop_, node, options) : nullptr;
  links_ = opened.get();
  console_input input(node);
  loop_.watch(input);
  replacer replacing(node, loop_, files_.orders(), {installed_, groups_, revoked_, links_});
  replacer_ = &replacing;

  while (!input.has_ended()) {
    const micros groups_due = groups_.poll();
    const micros node_due = node.poll();
    owner_.flush();
    if (wants_reboot_) {
      replacing.install_now();
      return true;
    }
    const micros replacing_due = replacing.poll();
    const micros links_due = links_ != nullptr ? links_->poll() : never;
    loop_.wait(std::min({groups_due, node_due, replacing_due, links_due}));
  }
  return false;
}

micros machine::now() { return linux_port::now(); }

// Never 0, which a group takes to mean that the kernel has not written its counters yet.
std::uint32_t machine::random() {
  std::uint32_t value = 0;
  while (value == 0) {
    must(sys::call(sys::number::getrandom, &value, sizeof value, 0), "get random numbers");
  }
  return value;
}

void machine::send_frame(kernel::hop to, byte_view head, byte_view body) {
  if (links_ != nullptr) links_->send(to, head, body);
}

}  // namespace ae::linux_port
