#include <algorithm>

#include "node/network.hpp"
#include "node/node.hpp"
#include "node/overlay/client.hpp"
#include "node/overlay/server.hpp"

namespace ae::kernel {
namespace {

// Sorts frames: those passing through, calls to this node, and answers to its own.
class overlay final : public network {
 public:
  explicit overlay(node& owner) : node_(owner), server_(owner) {
    for (std::span<const route_row> rest = owner.plan().routes(); !rest.empty();) {
      std::size_t count = 1;
      while (count < rest.size() && rest[count].node == rest[0].node) ++count;
      clients_.push_back(*new overlay_client(owner, rest.first(count)));
      rest = rest.subspan(count);
    }
  }

  void begin(std::uint32_t server_node, call outgoing) override {
    clients_
        .find(
            [&](const overlay_client& each) { return each.routes().active().node == server_node; })
        ->begin(std::move(outgoing));
  }

  void abandon(const caller& dead) override {
    for (overlay_client& client : clients_) client.abandon(dead);
  }

  void receive(hop from, byte_view frame) override {
    byte_view body = frame;
    const auto head = take<frame_head>(body);
    if (!head || head->version != frame_head::current_version || head->fragment_size == 0) return;

    if (const auto* through = find_row(node_.plan().forwards(), &forward_row::route, head->route)) {
      const hop next = head->is_for_server() ? through->to_server : through->to_client;
      node_.machine().send_frame(next, frame, {});
    } else if (head->is_for_server()) {
      server_.receive(from, *head, body);
    } else if (head->caller_epoch == node_.epoch()) {
      if (overlay_client* client = client_of(head->route)) client->receive(*head, body);
    }
  }

  micros poll() override {
    const micros now = node_.machine().now();
    micros next = server_.poll(now);
    for (overlay_client& client : clients_) next = std::min(next, client.poll(now));
    return next;
  }

 private:
  overlay_client* client_of(std::uint32_t route) {
    return clients_.find([&](const overlay_client& each) { return each.routes().has(route); });
  }

  node& node_;
  overlay_server server_;
  owning_list<overlay_client> clients_;
};

}  // namespace

std::unique_ptr<network> make_overlay(node& owner) { return std::make_unique<overlay>(owner); }

}  // namespace ae::kernel
