#include "node/handover/drain.hpp"

#include <algorithm>
#include <optional>

#include "node/handover/closing.hpp"
#include "node/handover/handover.hpp"
#include "node/node.hpp"

namespace ae::kernel {
namespace {

// Nothing acknowledges a promise or a small reply, so they are sent this often, until the clients
// have asked for nothing in that many rounds.
constexpr micros round_interval = 40 * millisecond;
constexpr std::uint32_t quiet_rounds = 8;
// A client that lacks part of a large reply asks within a second.
constexpr std::uint32_t quiet_rounds_after_large_reply = 32;
// Whoever asked may have died since, and a closed node is of no use.
constexpr micros restart_limit = 30 * second;

// The groups finish their work. Then the node closes, and lingers until its clients must have
// heard.
class drain final : public handover {
 public:
  drain(node& owner, return_address asker) : handover(owner), asker_(asker) {
    if (network* overlay = owner.overlay()) server_.emplace(owner, overlay->server(), held());
  }

  bool holds(call& incoming) override {
    const bool is_remote = server_ && server_->has_made(incoming);
    if (is_closed_ && is_remote && server_->may_run(incoming)) return false;
    return hold(incoming);
  }

  micros poll() override {
    micros next = expire_held();
    if (!is_closed_ && !have_groups_finished(next) && !is_past_limit()) return next;
    is_closed_ = true;
    if (now() >= next_round_) take_round();
    if (now() >= restart_at_) {
      restart_at_ = never;
      owner().note_ending();
      owner().machine().reboot();
    }
    return std::min(next, next_round_);
  }

  void ask_to_drain(return_address asker) override {
    asker_ = asker;
    if (outcome_) asker.finish(*outcome_);
  }

 private:
  bool is_leaving(const group_host& /*group*/) const override { return true; }

  void take_round() {
    next_round_ = now() + round_interval;
    const closing::progress left = server_ ? server_->tell_clients() : closing::progress{};
    settle_held();
    const auto is_serving = [](group_host& group) { return group.is_serving(); };
    const bool is_working = left.is_running || owner().owner().has_open_calls() ||
                            owner().groups().find(is_serving) != nullptr;
    const bool has_news = std::exchange(heard_, left.heard) != left.heard;
    const bool must_wait = is_working && !is_past_limit();
    quiet_ = must_wait || has_news ? 0 : quiet_ + 1;
    const std::uint32_t enough =
        left.has_large_reply ? quiet_rounds_after_large_reply : quiet_rounds;
    const bool is_over = left.has_clients ? quiet_ >= enough : !must_wait;
    if (outcome_ || (!is_over && elapsed() < 2 * drain_limit)) return;
    outcome_ = is_working ? status(error::timeout) : status();
    restart_at_ = now() + restart_limit;
    if (server_) server_->admit_no_client();
    asker_.finish(*outcome_);
  }

  // Another node's call waits for the next boot, unless it came before one that was taken. A
  // group's ends with its group. The owner's and a guest's have no way to wait.
  void settle_held() {
    for (held_call& each : held()) {
      const auto has_made = [&](const group_host& group) { return group.has_made(each.waiting); };
      if (server_ && server_->has_made(each.waiting)) {
        if (server_->may_run(each.waiting)) release(each);
      } else if (owner().groups().find(has_made) == nullptr) {
        extract(each)->waiting.back.finish(error::busy);
      }
    }
  }

  return_address asker_;
  std::optional<closing> server_;
  std::optional<status> outcome_;
  micros next_round_ = 0;
  micros restart_at_ = never;
  std::uint32_t heard_ = 0;
  std::uint32_t quiet_ = 0;
  bool is_closed_ = false;
};

}  // namespace

void begin_drain(node& owner, return_address asker) {
  if (handover* under_way = owner.current_handover()) return under_way->ask_to_drain(asker);
  auto* begun = new (std::nothrow) drain(owner, asker);
  if (begun == nullptr) return asker.finish(error::busy);
  owner.hand_over(std::unique_ptr<handover>(begun));
}

}  // namespace ae::kernel
