#ifndef AE_NODE_HANDOVER_HANDOVER_HPP
#define AE_NODE_HANDOVER_HANDOVER_HPP

#include "base/list.hpp"
#include "node/call.hpp"
#include "node/groups/group_host.hpp"
#include "node/handover/adoption.hpp"

namespace ae::kernel {

class node;

struct held_call : listed {
  call waiting;
};

// A time in which some of a node's groups finish their work, while new calls wait for whatever
// comes after them. An adoption and a drain both start so.
class handover {
 public:
  explicit handover(node& owner);
  virtual ~handover() = default;

  // Sees each call that is about to be delivered. True if it has taken it.
  virtual bool holds(call& incoming) = 0;
  // Does what is due, and returns when there will be more. It may end the handover.
  virtual micros poll() = 0;
  // Somebody asks for a drain meanwhile.
  virtual void ask_to_drain(return_address asker) { asker.finish(error::busy); }

 protected:
  virtual bool is_leaving(const group_host& group) const = 0;

  // False if the call must be delivered after all, as work that has begun may depend on it.
  bool hold(call& incoming);
  // Delivers it, to the groups as they are now.
  void release(held_call& held);
  // Ends the held calls that are overdue. Returns when there will be more.
  micros expire_held();
  // Whether every leaving group has finished. If not, it lowers `next` to when it must be asked
  // again.
  bool have_groups_finished(micros& next);
  micros elapsed() const { return now() - began_at_; }
  bool is_past_limit() const { return elapsed() >= drain_limit; }

  node& owner() const { return node_; }
  owning_list<held_call>& held() { return held_; }
  micros now() const;

 private:
  void release_awaited();

  node& node_;
  owning_list<held_call> held_;
  micros began_at_;
  micros patience_;  // From one release of awaited calls to the next.
  micros release_at_;
  bool is_releasing_ = false;
};

}  // namespace ae::kernel

#endif
