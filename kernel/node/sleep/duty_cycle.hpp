#ifndef AE_NODE_SLEEP_DUTY_CYCLE_HPP
#define AE_NODE_SLEEP_DUTY_CYCLE_HPP

#include <cstdint>
#include <optional>

#include "base/list.hpp"
#include "node/sleep/frames.hpp"
#include "node/sleep/rows.hpp"

namespace ae::kernel::sleeping {

// A sleeper's side: when its receivers are on, and its check-ins. Each check-in promises a holder
// that the node will listen for a while, and one that stays longer checks in again.
class duty_cycle {
 public:
  explicit duty_cycle(node& owner) : node_(owner) {}

  bool is_listening() const { return is_listening_; }
  // Call it before any frame is sent.
  void prepare_to_send(const frame_head& head);
  // Call it for each frame that the node's server accepts.
  void note_served(const frame_head& head);
  frame_verdict take_answer(const sealed_head& frame, byte_view body);
  // How long a request was held, if one of the holders says so for this waking.
  std::optional<std::uint32_t> read_stamp(const sealed_head& request, byte_view body);
  // Does what is due, and returns when there will be more. It listens while `expects_answer`.
  micros poll(bool expects_answer);

 private:
  // With one holder.
  struct contact : listed {
    std::uint32_t last_hop = 0;
    nonce ticket = {};
    micros due = never;          // Of the next try.
    std::uint32_t tries = 0;     // Of the latest check-in.
    std::uint32_t sent = 0;      // Counts all tries, and each answer echoes one.
    std::uint32_t answered = 0;  // The latest that has been.
    bool is_in_reach = false;    // It accepted the last check-in that came to an end.
  };

  contact* contact_for(const holder_row& row);
  void wake(const sleep_plan& plan, micros now);
  void stay_longer(bool is_for_stranger);
  void promise(micros until);
  void check_in_with(contact& holder, const holder_row& row, micros now);
  void switch_receivers(bool on);

  node& node_;
  owning_list<contact> contacts_;
  nonce waking_ = {};
  micros next_waking_ = 0;
  micros promised_until_ = 0;
  micros overtime_left_ = 0;  // Until the next waking by the clock, as is the next.
  std::uint32_t stays_for_strangers_ = 0;
  micros quiet_ = 0;  // The longest that any holder has asked for.
  bool is_listening_ = true;
  bool has_reported_ = false;
};

}  // namespace ae::kernel::sleeping

#endif
