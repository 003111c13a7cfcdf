#ifndef AE_PORTS_VM_KERNEL_VM_PORT_HPP
#define AE_PORTS_VM_KERNEL_VM_PORT_HPP

#include <cstdint>
#include <memory>
#include <span>

#include "node/groups/sliced_turn.hpp"
#include "node/port.hpp"
#include "node/table.hpp"
#include "ports/vm/devices/machine_links.hpp"
#include "ports/vm/devices/node_disk.hpp"
#include "ports/vm/devices/revoked_tokens.hpp"
#include "ports/vm/kernel/address_space.hpp"
#include "ports/vm/kernel/frames.hpp"
#include "ports/vm/kernel/loans.hpp"
#include "ports/vm/kernel/traps.hpp"

namespace ae::vm {

// The kernel's machine with no operating system under it.
// docs/internals/ports.md says how it holds its groups.
class vm_port final : public kernel::port {
 public:
  vm_port(const kernel::table& plan, machine_links& links, node_disk& disk);

  // A preempted group stands back for a moment while there is short work, such as a packet.
  void note_short_work() { ++short_work_; }

  micros now() override;
  std::uint32_t random() override;
  void reboot() override;

  std::span<const access::revocation> revoked() override { return revoked_.all(); }
  bool revoke(const access::revocation& id) override { return revoked_.add(id); }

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
  bool is_out_of_pages() const override { return frames::is_exhausted(); }

  bound_loans bind_loans(std::uint32_t client, std::uint32_t server, std::uint8_t number) override;
  void end_loans(std::uint8_t number) override;

 private:
  static constexpr micros slice = 4 * millisecond;
  static constexpr kernel::slicing slices{
      .longest_slice = 2 * slice, .standing_back = slice, .least_share = slice / 2};

  struct group_state {
    std::unique_ptr<address_space> space;  // It stays after a crash, until the next start.
    std::uintptr_t turn_entry = 0;         // 0 unless it has started.
    std::uintptr_t stack_top = 0;
    std::uint32_t memory = 0;
    kernel::sliced_turn<slices> turn;
    bool holds_answered_loans = false;
    fault cause = fault::trap;
    std::size_t bytes_lent = 0;  // Over all of its lives.
    trap registers = {};         // As it last stopped. Of a yield, only the arguments.
    fpu_state fpu;
  };

  // These three give false if it has crashed.
  bool begin(std::uint32_t group, std::uintptr_t entry);
  bool resume(std::uint32_t group);
  // Runs it for one slice, of which `enter` makes the start.
  bool run_slice(std::uint32_t group, auto enter);
  // Serves a kernel call or a page fault. False if the group is not to go on.
  bool serve(std::uint32_t group, trap& stopped);
  bool serve_call(std::uint32_t group, trap& call);
  bool use_disk(std::uint32_t group, const trap& call);
  void end_turn(std::uint32_t group);

  std::uint8_t lend(std::uint32_t client, std::uint64_t instance, std::uintptr_t description);
  bool borrow(std::uint32_t server, std::uint64_t number, std::uintptr_t description);
  void unmap(loan& lent);
  void release(loan& lent);

  const kernel::table& plan_;
  machine_links& links_;
  node_disk& disk_;
  revoked_tokens revoked_;
  std::unique_ptr<group_state[]> groups_;
  std::uint32_t short_work_ = 0;
  loan_table loans_;
};

}  // namespace ae::vm

#endif
