#ifndef AE_PORTS_LINUX_GROUP_CALLING_END_HPP
#define AE_PORTS_LINUX_GROUP_CALLING_END_HPP

#include <cstdint>
#include <optional>

#include "group/letter.hpp"
#include "ports/linux/group/lane_end.hpp"
#include "ports/linux/group_abi.hpp"

namespace ae::linux_port {

// What a lane's client needs of its kernel.
class kernel_way {
 public:
  // Tells of a call that takes the lane, which the kernel would otherwise not see.
  virtual void report_start(const entry_head& request) = 0;
  // False if there is no memory for the arguments.
  virtual bool send(const entry_head& request, const group::draft& arguments) = 0;
  virtual bool is_backed_up() const = 0;

 protected:
  ~kernel_way() = default;
};

// This group's calls to one other. Each is kept until its reply, however late that is, or until the
// server crashes, since the server may be reading its arguments until then.
//
// While the gate is not open, calls make a detour through the kernel. At each change of way, new
// calls wait in `lanes_.waiting` until they cannot overtake earlier ones.
class calling_end final : public listed, public group::peer_server {
 public:
  calling_end(const group_setup& setup, const pair_view& pair, buffer_pool& buffers,
              kernel_way& kernel);

  bool carries(std::uint32_t instance) const { return pair_.carries(instance); }
  lane_end& lanes() { return lanes_; }

  status send(const entry_head& request, const group::draft& arguments) override;
  void collect(list<group::letter>& arrived);
  void note_kernel_reply(std::uint32_t id);
  bool has_news();
  micros next_due() const { return hold_until_; }

 private:
  bool has_gate_changed() const {
    return observe(pair_.gate->server) != server_life_ || observe(pair_.gate->turn) != turn_;
  }
  bool is_open() const { return passage_of(turn_) == passage::open; }
  bool may_flush() const { return is_open() && !last_detour_; }
  bool may_detour() const;
  void flush();
  void follow_server(life server, bool has_stayed_open, list<group::letter>& arrived);
  bool detour(const entry_head& request, const group::draft& arguments);
  void leave_lane(list<group::letter>& arrived);
  void return_to_lane();
  void take_reply(const arrival& reply, list<group::letter>& arrived);
  void end_call(receipt& call, status outcome, list<group::letter>& arrived, byte_view result = {});

  const group_setup& setup_;
  const pair_view& pair_;
  buffer_pool& buffers_;
  kernel_way& kernel_;
  lane_end lanes_;
  gate_turn turn_;
  life server_life_;
  bool has_met_ = false;  // That life of the server has opened the lane.
  std::uint32_t open_calls_ = 0;
  std::optional<std::uint32_t> last_detour_;  // Its id, while the server may not have it yet.
  micros hold_until_ = never;
};

}  // namespace ae::linux_port

#endif
