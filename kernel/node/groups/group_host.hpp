#ifndef AE_NODE_GROUPS_GROUP_HOST_HPP
#define AE_NODE_GROUPS_GROUP_HOST_HPP

#include <cstdint>
#include <optional>

#include "base/list.hpp"
#include "base/mailbox.hpp"
#include "node/call.hpp"
#include "node/groups/group_rings.hpp"

namespace ae::kernel {

class node;

// The kernel's record of one group: the calls to it, the calls from it, and its restarts.
class group_host final : public listed, caller {
 public:
  group_host(node& owner, std::uint32_t index) : node_(owner), index_(index) {}

  std::uint32_t index() const { return index_; }
  const group_row& row() const;
  // Over all of its lives.
  group_metrics metrics();
  std::uint32_t restarts() const { return restarts_; }
  bool is_up() const { return rings_.has_value(); }

  // Queues a call to one of the group's instances. It waits there while the group restarts.
  void begin(call&& incoming);
  void abandon(const caller& dead);
  // Ends the group's life as a crash would, unless it is down already.
  void inject_crash();
  [[gnu::always_inline]] void poll();
  micros next_due() const;

  // For a handover.
  bool has_made(const call& outgoing) const { return outgoing.back.to == this; }
  bool has_open_calls() const { return open_calls_ > 0; }
  // Whether one of those is in that trace.
  bool awaits(std::uint32_t trace);
  // Whether it is up, and somebody waits for its answer.
  bool is_serving();
  // The oldest call to it that it cannot have seen.
  std::optional<call> take_untouched();
  // Stops it, and leaves this record as that of a group that is about to start.
  void retire();
  void renumber(std::uint32_t index);

 private:
  // A request to the group, or the reply to one from it. The record for a reply is made when the
  // call is, so that an answer never has to find memory.
  struct delivery : listed {
    entry_head head;
    bytes payload;
    return_address back;       // Of a request, until it is finished.
    call_loans loans;          // Of a request, until its server has done with it.
    std::uint32_t ticket = 0;  // Of a reply. The group's own ids start again when it restarts.
    std::size_t charge = 0;    // Of a reply: what its call holds of the group's budget.

    bool is_request() const { return head.kind == entry_kind::request; }
    void finish(status outcome, bytes result = {});
  };

  // Beside its payload, a call takes a record here, and one with whoever serves or sends it.
  static constexpr std::size_t call_charge = 2 * sizeof(delivery);

  void finish(std::uint32_t ticket, status outcome, bytes result) override;

  // Every call passes through these, and each has one caller.
  [[gnu::always_inline]] void run_turn(group_rings& rings);
  [[gnu::always_inline]] void fill(group_rings& rings);
  [[gnu::always_inline]] void take(group_rings& rings, const entry& from);
  [[gnu::always_inline]] void take_request(group_rings& rings, const entry& from);
  [[gnu::always_inline]] void take_reply(group_rings& rings, const entry& from);

  // Kept out of the way of those.
  [[gnu::noinline]] void take_fetch(group_rings& rings, const entry_head& from);
  [[gnu::noinline]] void take_span(const entry& from);
  [[gnu::noinline]] void take_log(group_rings& rings, const entry& from);

  bool has_request_from(const caller* client);
  status admit(const entry_head& request, std::uint32_t lent_size) const;

  void set_charge(delivery& reply, std::size_t payload_size);
  void drop_reply(delivery& reply);
  // Those of a caller that is `dead`, or without one those that are overdue.
  void end_requests(const caller* dead, micros now);
  void expire(micros now) { end_requests(nullptr, now); }
  void end_life();
  void crash(fault cause, std::uint32_t instance);

  node& node_;
  std::uint32_t index_;
  std::optional<group_rings> rings_;  // Empty while the group is down.
  micros started_at_ = 0;             // While it is down, when it will start.
  micros restart_delay_ = 0;
  micros first_deadline_ = never;  // No request expires sooner.

  owning_list<delivery> queued_;   // To go into the ring.
  owning_list<delivery> offered_;  // For the group to fetch.
  owning_list<delivery> serving_;  // Requests that the group has.
  owning_list<delivery> awaited_;  // Replies that have not come.
  std::uint32_t last_ticket_ = 0;
  std::uint32_t open_calls_ = 0;
  std::uint32_t unread_replies_ = 0;
  std::size_t charged_ = 0;
  std::uint32_t restarts_ = 0;
  group_metrics past_lives_;
};

}  // namespace ae::kernel

#endif
