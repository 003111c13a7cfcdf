#ifndef AE_CPU_CORTEX_M_KERNEL_BOARD_PORT_HPP
#define AE_CPU_CORTEX_M_KERNEL_BOARD_PORT_HPP

#include <cstdint>
#include <memory>
#include <span>

#include "cpu/cortex_m/kernel/board_links.hpp"
#include "cpu/cortex_m/kernel/loans.hpp"
#include "cpu/cortex_m/kernel/switch.hpp"
#include "node/groups/sliced_turn.hpp"
#include "node/port.hpp"
#include "node/table.hpp"

namespace ae::cortex_m {

// The kernel's machine on any Cortex-M chip. docs/internals/ports.md says how it holds its groups.
class board_port final : public kernel::port, call_server {
 public:
  board_port(const kernel::table& plan, board_links& links);

  // A preempted group stands back for a moment while there is short work, such as a packet.
  void note_short_work() { ++short_work_; }

  micros now() override;
  std::uint32_t random() override;
  void reboot() override;

  std::span<const access::revocation> revoked() override;
  bool revoke(const access::revocation& id) override;

  void send_frame(kernel::hop to, byte_view head, byte_view body) override;
  void send_owner(byte_view head, byte_view body) override;

  std::uintptr_t start_group(std::uint32_t group) override;
  bool run_group(std::uint32_t group) override;
  bool is_mid_turn(std::uint32_t group) const override {
    return groups_[group].turn.is_preempted();
  }
  void stop_group(std::uint32_t group) override;
  crash_site site_of_crash(std::uint32_t group) override;
  bool read_group(std::uint32_t group, std::uintptr_t from, std::span<std::uint8_t> to) override;
  bool write_group(std::uint32_t group, std::uintptr_t to, byte_view from) override;
  mailbox* reach_mailbox(std::uint32_t group, std::uintptr_t address) override;

  bound_loans bind_loans(std::uint32_t client, std::uint32_t server, std::uint8_t bits) override;
  void end_loans(std::uint8_t bits) override;

 private:
  static constexpr kernel::slicing slices{
      .longest_slice = 10 * millisecond, .standing_back = 2 * millisecond, .least_share = 0};

  struct group_state {
    const kernel::group_row* row = nullptr;
    std::span<const kernel::region_row> regions;
    kernel::sliced_turn<slices> turn;
    context registers;

    const group_header& header() const {
      return *reinterpret_cast<const group_header*>(row->flash_start);
    }
  };

  static constexpr std::uint32_t no_group = UINT32_MAX;

  bool serve(exception_frame& frame) override;
  std::uint8_t lend(const exception_frame& call);

  bool begin(std::uint32_t group, group_entry entry);
  // False if it has crashed.
  bool resume(std::uint32_t group, micros began);
  void protect(std::uint32_t group);
  void end_turn(std::uint32_t group);
  bool owns(std::uint32_t group, std::uintptr_t start, std::size_t size) const;

  const kernel::table& plan_;
  board_links& links_;
  std::unique_ptr<group_state[]> groups_;
  std::uint32_t in_mpu_ = no_group;  // While a group runs, that one.
  std::uint32_t short_work_ = 0;
  fault last_cause_ = fault::trap;
  loan_table loans_;
};

}  // namespace ae::cortex_m

#endif
