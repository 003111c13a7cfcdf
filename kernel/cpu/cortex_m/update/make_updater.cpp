#include "update/make_updater.hpp"

#include "cpu/cortex_m/program.hpp"
#include "cpu/cortex_m/update/slots.hpp"
#include "update/updater.hpp"

std::unique_ptr<ae::kernel::kernel_service> ae::kernel::make_updater(node& owner) {
  using cortex_m::address_of;
  using cortex_m::these_slots;
  static constinit cortex_m::slot_flash chip;
  const update::whereabouts here{
      .places = these_slots,
      .running_index = address_of(ae_flash_start) == these_slots.slots[0] ? 0U : 1U,
      .revocations = address_of(owner.plan().end()),
      .platform = cortex_m::this_platform};
  return std::make_unique<update::updater>(owner, chip, here);
}
