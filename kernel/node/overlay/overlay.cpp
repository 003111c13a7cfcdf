#include <algorithm>

#include "node/network.hpp"
#include "node/node.hpp"
#include "node/overlay/client.hpp"
#include "node/overlay/server.hpp"

namespace ae::kernel {
namespace {

// Passes frames on, and serves calls to this node.
class serving_overlay : public network {
 public:
  explicit serving_overlay(node& owner) : node_(owner), server_(owner) {}

  void begin(std::uint32_t /*server_node*/, const grant_row* /*grant*/, call outgoing) override {
    outgoing.back.finish(error::incompatible);
  }

  void abandon(const caller& /*dead*/) override {}
  void note_boot(std::uint32_t /*server_node*/, std::uint32_t /*epoch*/) override {}

  void send(hop to, const sealed_head& frame, byte_view body) final {
    node_.machine().send_frame(to, bytes_of(frame), body);
  }

  frame_verdict receive(hop from, byte_view frame) final {
    const std::optional<sealed_head> sealed = take<sealed_head>(frame);
    if (!sealed || sealed->head.version != frame_head::current_version) {
      return frame_verdict::malformed;
    }
    const frame_head& head = sealed->head;
    if (const auto* through = find_row(node_.plan().forwards(), &forward_row::route, head.route)) {
      pass_on(node_, head.is_for_server() ? through->to_server : through->to_client, *sealed,
              frame);
      return frame_verdict::forwarded;
    }
    std::optional<bytes> body = bytes::copy(frame);
    if (!body) return frame_verdict::no_memory;
    const frame_verdict verdict = head.is_for_server()
                                      ? server_.receive(from, *sealed, body->span())
                                      : receive_answer(*sealed, body->span());
    if (verdict == frame_verdict::forged) node_.owner().report_forgery(from, head);
    return verdict;
  }

  micros poll() override { return server_.poll(now()); }
  overlay_server& server() final { return server_; }

 protected:
  node& owner() { return node_; }
  micros now() { return node_.machine().now(); }

 private:
  virtual frame_verdict receive_answer(const sealed_head& /*frame*/,
                                       std::span<std::uint8_t> /*body*/) {
    return frame_verdict::unknown_route;
  }

  node& node_;
  overlay_server server_;
};

// Also makes calls, through one client for each node that it has routes to.
class calling_overlay final : public serving_overlay {
 public:
  explicit calling_overlay(node& owner) : serving_overlay(owner) {
    for (std::span<const route_row> rest = owner.plan().routes(); !rest.empty();) {
      clients_.push_back(*new overlay_client(owner, take_routes_to_one(rest)));
    }
  }

  void begin(std::uint32_t server_node, const grant_row* grant, call outgoing) override {
    if (grant != nullptr && !attach_credentials(owner(), *grant, outgoing)) {
      return outgoing.back.finish(error::busy);
    }
    for (overlay_client& client : clients_) {
      if (client.server_node() == server_node) return client.begin(std::move(outgoing));
    }
    serving_overlay::begin(server_node, grant, std::move(outgoing));
  }

  void abandon(const caller& dead) override {
    for (overlay_client& client : clients_) client.abandon(dead);
  }

  void note_boot(std::uint32_t server_node, std::uint32_t epoch) override {
    for (overlay_client& client : clients_) {
      if (client.server_node() == server_node) client.note_boot(epoch);
    }
  }

  micros poll() override {
    micros next = serving_overlay::poll();
    for (overlay_client& client : clients_) next = std::min(next, client.poll(now()));
    return next;
  }

  list<overlay_client>* clients() override { return &clients_; }

 private:
  frame_verdict receive_answer(const sealed_head& frame, std::span<std::uint8_t> body) override {
    for (overlay_client& client : clients_) {
      if (client.routes().has(frame.head.route)) return client.receive(frame, body);
    }
    return frame_verdict::unknown_route;
  }

  owning_list<overlay_client> clients_;
};

}  // namespace

std::unique_ptr<network> make_serving_overlay(node& owner) {
  return std::make_unique<serving_overlay>(owner);
}

std::unique_ptr<network> make_overlay(node& owner) {
  return std::make_unique<calling_overlay>(owner);
}

}  // namespace ae::kernel
