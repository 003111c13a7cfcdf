#ifndef AE_PORTS_LINUX_GROUP_NEIGHBOURS_HPP
#define AE_PORTS_LINUX_GROUP_NEIGHBOURS_HPP

#include <cstdint>

#include "group/peers.hpp"
#include "ports/linux/group/calling_end.hpp"
#include "ports/linux/group/serving_end.hpp"

namespace ae::linux_port {

// All the groups of the node that this one is wired to or from.
class neighbours final : public group::peers, kernel_way {
 public:
  explicit neighbours(const group_setup& setup);

  group::peer_server* server_of(std::uint32_t instance) override;
  void collect(list<group::letter>& arrived, bool is_busy) override;
  void note_kernel_reply(std::uint32_t id) override;
  std::uint8_t* allocate_buffer(std::size_t size) override { return buffers_.allocate(size); }
  void release_buffer(std::uint8_t* data) override { buffers_.release(data); }

  bool has_news();
  // When to take a turn even without news.
  micros next_due();
  // Whether the turn that has ended sent or took anything.
  bool end_turn();
  // While it is set, the neighbours ring this group's doorbell.
  void set_asleep(bool is_asleep);

 private:
  void report_start(const entry_head& request) override;
  bool send(const entry_head& request, const group::draft& arguments) override;
  bool is_backed_up() const override;

  template <class Action>
  void for_each_lane(Action action);

  buffer_pool buffers_;
  owning_list<calling_end> servers_;
  owning_list<serving_end> clients_;
  bool is_asleep_ = true;  // A past life may have left the flags set.
};

}  // namespace ae::linux_port

#endif
