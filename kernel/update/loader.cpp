#include "update/loader.hpp"

#include "crypto/sha256.hpp"
#include "update/boot_record.hpp"

namespace ae::update {
namespace {

bool is_whole(flash& chip, address start, const slot& held) {
  crypto::sha256 hash;
  hash.add(chip.view(start, held.size));
  return crypto::equal(hash.finish(), held.hash);
}

}  // namespace

std::optional<std::uint32_t> choose_slot(flash& chip, const layout& places) {
  boot_record record(chip, places);
  boot_state next = record.state();
  const std::uint32_t newer = next.slots[1].sequence > next.slots[0].sequence ? 1 : 0;
  for (const std::uint32_t index : {newer, 1 - newer}) {
    slot& held = next.slots[index];
    if (held.state == slot_state::confirmed && is_whole(chip, places.slots[index], held)) {
      return index;
    }
    if (held.state == slot_state::on_trial) {
      held.state = slot_state::interrupted;
    } else if (held.state == slot_state::ready) {
      const bool may_try = is_whole(chip, places.slots[index], held);
      held.state = may_try ? slot_state::on_trial : slot_state::corrupt;
      ++held.trials;
    } else {
      continue;
    }
    // A trial that is not on record would never be ended by a reset.
    if (record.append(next) && held.state == slot_state::on_trial) return index;
  }
  return std::nullopt;
}

}  // namespace ae::update
