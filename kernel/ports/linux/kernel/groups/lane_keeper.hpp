#ifndef AE_PORTS_LINUX_KERNEL_GROUPS_LANE_KEEPER_HPP
#define AE_PORTS_LINUX_KERNEL_GROUPS_LANE_KEEPER_HPP

#include <cstdint>
#include <list>
#include <memory>
#include <span>

#include "node/table.hpp"
#include "ports/linux/kernel/groups/shared_file.hpp"
#include "ports/linux/kernel/groups/wiring.hpp"
#include "ports/linux/kernel/loading/launch.hpp"

namespace ae::linux_port {

// The lanes between a node's groups, and their gates. Groups go by their ids.
//
// A group can map nothing once it runs. So a pair's lanes are kept for as long as either end has
// them, and serve any later life of the other that has the same wires.
class lane_keeper {
 public:
  explicit lane_keeper(shared_file& file) : file_(file) {}

  // Gives the table's pairs lanes, opens those that can be used, and shuts all others.
  void wire(const kernel::table& plan);
  // Begins to empty the lanes that `next` rewires, and those of all groups but the `kept`.
  void close_for(const kernel::table& next, std::span<const std::uint32_t> kept);
  // A client rings the kernel when it has emptied one.
  bool have_closed_lanes_emptied() const;
  // Until the next `wire`.
  void shut_closed_lanes();

  sys::doorbell doorbell_of(std::uint32_t group) { return seat_of(group).doorbell(); }
  // Adds the group's lanes and buffers to its launch, and tells its peers.
  void begin_life(std::uint32_t group, launch& given);
  // Call it once the group can no longer run.
  void end_life(std::uint32_t group);

 private:
  // A group of the table, or one that was and may be again.
  struct seat {
    std::uint32_t id;
    owned_descriptor bell = new_doorbell();
    std::shared_ptr<allotment> buffers = nullptr;
    life current = 0;
    bool is_up = false;

    sys::doorbell doorbell() const { return {bell.get()}; }
  };

  struct pair {
    pair(shared_file& file, wiring wires, seat& client, seat& server);

    linux_port::gate& gate() const {
      return *reinterpret_cast<linux_port::gate*>(gate_view.bytes().data());
    }
    void ring() const;
    void set_passage(passage next) const;
    void settle_passage() const;

    wiring wires;
    seat& client;
    seat& server;
    std::shared_ptr<allotment> buffers;
    allotment gate_page, requests, replies;
    mapping gate_view;
    bool is_planned = false;
    bool is_closed = false;
    // Whether the present life has it mapped.
    bool has_client = false;
    bool has_server = false;
  };

  seat& seat_of(std::uint32_t group);
  void prepare_buffers(seat& client, std::uint32_t memory, std::span<const wiring> wanted);
  std::uint32_t read_word(std::uint64_t offset) const;
  std::uint32_t reclaim_banks(const seat& client) const;
  void announce(seat& group, std::uint32_t bank);

  shared_file& file_;
  std::list<seat> seats_;
  std::list<pair> pairs_;
};

}  // namespace ae::linux_port

#endif
