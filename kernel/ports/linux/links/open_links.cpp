#include "ports/linux/links/open_links.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "node/links/serial_link.hpp"
#include "node/links/xbee_link.hpp"
#include "node/node.hpp"
#include "ports/linux/kernel/os/event_loop.hpp"
#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/kernel/words.hpp"
#include "ports/linux/links/addresses.hpp"
#include "ports/linux/links/line.hpp"
#include "ports/linux/links/udp_link.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {
namespace {

constexpr std::string_view link_usage =
    "\nThe options are:\n"
    "  --udp NETWORK=HOST:PORT[,NODE=HOST:PORT|,BOARD@HOST:PORT]...\n"
    "  --serial NETWORK=DEVICE\n"
    "  --xbee NETWORK=DEVICE\n"
    "  --cuts DESCRIPTOR";
// The most that a manifest may set.
constexpr std::size_t largest_mtu = 1 << 20;

// What all of a node's links share.
struct link_context {
  kernel::node& node;
  // A file of the ids of the networks that are cut. Being a file, it holds through a reboot.
  std::optional<int> cuts;

  bool is_cut(std::uint32_t network) const {
    std::uint32_t id = 0;
    for (std::size_t at = 0; cuts; at += sizeof id) {
      if (sys::call(sys::number::pread, *cuts, &id, sizeof id, at) != sizeof id) break;
      if (id == network) return true;
    }
    return false;
  }
};

// A link, joined to the event loop and the node.
class watched_link : public watcher {
 public:
  watched_link(link_context& context, std::uint32_t network, int descriptor)
      : watcher(descriptor), context_(context), network_(network) {}
  virtual ~watched_link() = default;

  std::uint32_t network() const { return network_; }
  virtual kernel::link& link() = 0;
  virtual udp_link* as_udp() { return nullptr; }

 protected:
  // False if no frame had come.
  bool pass_on_frame() {
    const std::optional<kernel::arrival> arrived = link().receive();
    if (arrived && !context_.is_cut(network_)) {
      context_.node.receive_frame({network_, arrived->neighbour}, arrived->frame);
    }
    return arrived.has_value();
  }

 private:
  link_context& context_;
  std::uint32_t network_;
};

class watched_socket final : public watched_link {
 public:
  watched_socket(link_context& context, std::uint32_t network, std::unique_ptr<udp_link> opened)
      : watched_link(context, network, opened->descriptor()), link_(std::move(opened)) {}

  kernel::link& link() override { return *link_; }
  udp_link* as_udp() override { return link_.get(); }

  void on_input() override {
    constexpr int frames_per_turn = 64;
    for (int count = 0; count < frames_per_turn && pass_on_frame(); ++count) {
    }
  }

 private:
  std::unique_ptr<udp_link> link_;
};

template <class Link>
class watched_line final : public watched_link {
 public:
  watched_line(link_context& context, std::uint32_t network, line opened, auto setting)
      : watched_link(context, network, opened.descriptor()),
        line_(std::move(opened)),
        link_(line_, setting) {}

  kernel::link& link() override { return link_; }
  bool wants_output() const override { return line_.has_unsent(); }
  void on_output() override { line_.flush(); }

  void on_input() override {
    // From then on it only loses frames, and the node carries on over its other links.
    if (!line_.fill()) unlist();
    while (pass_on_frame()) {
    }
  }

 private:
  line line_;
  Link link_;
};

class named_links final : public links {
 public:
  named_links(event_loop& loop, kernel::node& node, std::span<const char* const> words)
      : context_{.node = node, .cuts = std::nullopt} {
    for (std::size_t at = 0; at < words.size(); at += 2) {
      const std::string_view option = words[at];
      const std::string_view value = at + 1 < words.size() ? words[at + 1] : "";
      if (option == "--cuts") {
        context_.cuts = parse_descriptor(value);
      } else {
        links_.push_back(open(option, value));
        loop.watch(*links_.back());
      }
    }
  }

  void send(kernel::hop to, byte_view head, byte_view body) override {
    watched_link* const found = find(to.link);
    if (found != nullptr && !context_.is_cut(to.link)) found->link().send(to.neighbour, head, body);
  }

  micros poll() override {
    micros next = never;
    for (const auto& each : links_) next = std::min(next, each->link().poll(now()));
    return next;
  }

  bool can_amend_udp(std::string_view value) const override {
    const udp_link* const found = take_udp_link(value);
    return found != nullptr && found->can_amend(value);
  }

  void amend_udp(std::string_view value) override {
    if (udp_link* const found = take_udp_link(value)) found->amend(value);
  }

 private:
  // Leaves what follows NETWORK=.
  udp_link* take_udp_link(std::string_view& value) const {
    watched_link* const found = find(id_of(take_until(value, '=')));
    return found != nullptr ? found->as_udp() : nullptr;
  }

  watched_link* find(std::uint32_t network) const {
    const auto found = std::ranges::find(links_, network, &watched_link::network);
    return found == links_.end() ? nullptr : found->get();
  }

  std::unique_ptr<watched_link> open(std::string_view option, std::string_view value) {
    if (option != "--udp" && option != "--serial" && option != "--xbee") {
      give_up({"there is no option ", option, link_usage});
    }
    const std::string_view name = take_until(value, '=');
    if (name.empty() || value.empty()) give_up({option, " needs NETWORK=...", link_usage});
    const std::uint32_t network = id_of(name);
    if (find(network) != nullptr) give_up({"the network ", name, " is given twice"});

    if (option == "--udp") {
      return std::make_unique<watched_socket>(
          context_, network, std::make_unique<udp_link>(network, context_.node.plan().node, value));
    }
    if (option == "--serial") {
      return std::make_unique<watched_line<kernel::serial_link>>(context_, network, line(value),
                                                                 largest_mtu);
    }
    return std::make_unique<watched_line<kernel::xbee_link>>(context_, network, line(value),
                                                             context_.node.plan().node);
  }

  link_context context_;
  std::vector<std::unique_ptr<watched_link>> links_;
};

}  // namespace

std::unique_ptr<links> open_links(event_loop& loop, kernel::node& node,
                                  std::span<const char* const> options) {
  return std::make_unique<named_links>(loop, node, options);
}

}  // namespace ae::linux_port
