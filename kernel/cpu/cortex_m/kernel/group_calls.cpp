// The part of `board_port` that answers groups' kernel calls, and keeps their loans.

#include "cpu/cortex_m/kernel/board_port.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"
#include "cpu/cortex_m/kernel/mpu.hpp"

namespace ae::cortex_m {

// The kernel's thread is waiting in `run_slice`, so this may use all that is the port's.
bool board_port::serve(exception_frame& frame) {
  std::uint64_t result = 0;
  switch (frame.call()) {
    case kernel_call::now:
      result = chip::now();
      break;
    case kernel_call::lend:
      result = lend(frame);
      break;
    case kernel_call::withdraw:
      loans_.withdraw(in_mpu_, frame.r1);
      break;
    case kernel_call::borrow:
      result = loans_.borrow(in_mpu_, frame.r1, frame.r2);
      break;
    case kernel_call::next_lent:
      result = loans_.next_lent(in_mpu_, frame.r1);
      break;
    default:
      return false;
  }
  frame.r0 = static_cast<std::uint32_t>(result);
  frame.r1 = static_cast<std::uint32_t>(result >> 32U);
  return true;
}

// Whether the client is wired to that server is checked with the call, before the server runs.
std::uint8_t board_port::lend(const exception_frame& call) {
  const kernel::local_row* server = plan_.shortcut_to(in_mpu_, call.r1);
  const std::uintptr_t address = call.r2;
  const std::uint32_t size = call.r3;
  if (server == nullptr || server->group == in_mpu_) return 0;
  if (size < least_lent_size || size > plan_.message_limit) return 0;
  if (address % region_size_for(size) != 0 || !owns(in_mpu_, address, padded_size(size))) return 0;

  const std::size_t spare_regions = mpu::regions_for_group - groups_[server->group].regions.size();
  return loans_.offer({.client = static_cast<std::uint8_t>(in_mpu_),
                       .server = static_cast<std::uint8_t>(server->group),
                       .instance = server->instance,
                       .parameter = call.r12,
                       .address = address,
                       .size = size},
                      spare_regions);
}

board_port::bound_loans board_port::bind_loans(std::uint32_t client, std::uint32_t server,
                                               std::uint8_t bits) {
  bound_loans bound;
  for (loan& each : loans_) {
    if (!each.is_offered_by(client, bits) || each.instance != server) continue;
    each.at = loan::stage::bound;
    bound.bits |= each.bit;
    bound.size += each.size;
    in_mpu_ = no_group;
  }
  return bound;
}

// A procedure that is stopped for being overdue is answered first, and runs its destructors after.
void board_port::end_loans(std::uint8_t bits) {
  for (loan& each : loans_) {
    if ((each.bit & bits) == 0) continue;
    each.at = is_mid_turn(each.server) ? loan::stage::answered : loan::stage::unused;
    in_mpu_ = no_group;
  }
}

}  // namespace ae::cortex_m
