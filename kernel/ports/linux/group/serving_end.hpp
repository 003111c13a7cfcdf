#ifndef AE_PORTS_LINUX_GROUP_SERVING_END_HPP
#define AE_PORTS_LINUX_GROUP_SERVING_END_HPP

#include <array>
#include <cstdint>

#include "group/letter.hpp"
#include "ports/linux/group/lane_end.hpp"
#include "ports/linux/group_abi.hpp"

namespace ae::linux_port {

// The calls to this group from one other, which it trusts in nothing.
class serving_end final : public listed {
 public:
  serving_end(const group_setup& setup, const pair_view& pair);

  lane_end& lanes() { return lanes_; }
  void collect(list<group::letter>& arrived, bool is_busy);
  bool has_news();

 private:
  class request;
  class large_request;

  lane& replies() const { return *reinterpret_cast<lane*>(pair_.replies.data()); }
  std::uint64_t due_session() const { return session_of(client_life_, pair_.gate->server); }
  bool can_join() const { return !has_joined_ && lanes_.is_other_end_in(due_session()); }
  std::uint32_t takeable();
  void follow_client();
  void claim_banks() const;
  void take_request(const arrival& incoming, list<group::letter>& arrived);
  status admit(const arrival& incoming) const;
  status reply(std::uint32_t id, status outcome, const group::draft* result = nullptr);
  bool send(const entry_head& head, const group::draft& payload);

  const group_setup& setup_;
  const pair_view& pair_;
  lane_end lanes_;
  life client_life_ = 0;
  bool has_joined_ = false;  // The session of that life.
  std::uint32_t open_requests_ = 0;
  std::array<std::uint32_t, bank_count> readers_ = {};  // Requests with arguments in each bank.
};

}  // namespace ae::linux_port

#endif
