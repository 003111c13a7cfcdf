#ifndef AE_PORTS_LINUX_GROUP_CALLING_END_HPP
#define AE_PORTS_LINUX_GROUP_CALLING_END_HPP

#include <cstdint>

#include "group/kernel_channel.hpp"
#include "ports/linux/group/lane_end.hpp"
#include "ports/linux/group_abi.hpp"

namespace ae::linux_port {

// This group's calls to one other. Each is kept until its reply, however late that is, or until the
// server crashes, since the server may be reading its arguments until then.
class calling_end final : public listed, public group::peer_server {
 public:
  calling_end(const group_setup& setup, const pair_view& pair, buffer_pool& buffers);

  std::uint32_t server() const { return pair_.server; }
  lane_end& lanes() { return lanes_; }

  status send(const entry_head& request, const group::draft& arguments) override;
  void collect(list<group::letter>& arrived);
  bool has_news();

 private:
  bool has_server_changed() const { return observe(setup_.lives[pair_.server]) != server_life_; }
  void flush();
  void take_reply(const arrival& reply, list<group::letter>& arrived);
  group::letter& end_call(parcel& call, status outcome, list<group::letter>& arrived);

  const group_setup& setup_;
  const pair_view& pair_;
  buffer_pool& buffers_;
  lane_end lanes_;
  life server_life_ = 0;
  bool has_met_ = false;  // That life of the server has opened the lane.
  std::uint32_t open_calls_ = 0;
};

}  // namespace ae::linux_port

#endif
