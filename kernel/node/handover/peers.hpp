#ifndef AE_NODE_HANDOVER_PEERS_HPP
#define AE_NODE_HANDOVER_PEERS_HPP

#include <cstdint>

#include "base/list.hpp"
#include "node/overlay/client.hpp"

namespace ae::kernel {

// Keeps the overlay's clients in step with the node's table, from one adoption to the next.
class peers {
 public:
  // The node must have the overlay that calls.
  explicit peers(node& owner);

  // Call it as the table changes. Clients of nodes that it drops go on with the earlier one's rows.
  void adopt();
  // Sends the calls that an instance's old place cannot have run to its new one. True once no other
  // is left.
  bool settle();
  // Call it before the earlier table goes.
  void drop_departed();

 private:
  // A server may remember our calls for as long as it lives, so their numbers never start again.
  struct former_peer : listed {
    std::uint32_t node = 0;
    std::uint32_t last_call = 0;
  };

  bool is_departed(const overlay_client& client) const;
  void add(std::span<const route_row> routes);

  node& node_;
  list<overlay_client>& clients_;
  owning_list<former_peer> former_;
};

}  // namespace ae::kernel

#endif
