#ifndef AE_NODE_SLEEP_SLEEP_OVERLAY_HPP
#define AE_NODE_SLEEP_SLEEP_OVERLAY_HPP

#include <memory>

#include "node/network.hpp"
#include "node/sleep/duty_cycle.hpp"
#include "node/sleep/holder.hpp"

namespace ae::kernel::sleeping {

// Lies between an overlay and the links, in a node that sleeps, holds frames for one that does, or
// calls one. Its table says which. docs/guide/sleeping.md describes all three.
class sleep_overlay final : public network {
 public:
  sleep_overlay(node& owner, std::unique_ptr<network> inner)
      : node_(owner), inner_(std::move(inner)), cycle_(owner), holder_(owner) {}

  void begin(std::uint32_t server_node, const grant_row* grant, call outgoing) override {
    inner_->begin(server_node, grant, std::move(outgoing));
  }
  void abandon(const caller& dead) override { inner_->abandon(dead); }
  void note_boot(std::uint32_t server_node, std::uint32_t epoch) override {
    inner_->note_boot(server_node, epoch);
  }
  overlay_server& server() override { return inner_->server(); }
  list<overlay_client>* clients() override { return inner_->clients(); }

  void send(hop to, const sealed_head& frame, byte_view body) override;
  frame_verdict receive(hop from, byte_view frame) override;
  micros poll() override;

  holder& holding() { return holder_; }

 private:
  struct own_notice : listed {
    sealed_head frame;
  };

  frame_verdict take_notice(const sealed_head& frame, byte_view body);
  frame_verdict take_as_sleeper(hop from, const sealed_head& frame, byte_view whole);
  bool expects_answer();

  node& node_;
  std::unique_ptr<network> inner_;
  duty_cycle cycle_;
  holder holder_;
  // For this node's own clients, which cannot take one while they are sending.
  owning_list<own_notice> notices_;
};

}  // namespace ae::kernel::sleeping

namespace ae::kernel {

template <std::unique_ptr<network> (*MakeOverlay)(node&)>
std::unique_ptr<network> with_sleep(node& owner) {
  return std::make_unique<sleeping::sleep_overlay>(owner, MakeOverlay(owner));
}

}  // namespace ae::kernel

#endif
