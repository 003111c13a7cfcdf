// When an image on trial has earned its place, or lost it.

#ifndef AE_UPDATE_TRIAL_HPP
#define AE_UPDATE_TRIAL_HPP

#include <cstdint>
#include <optional>

#include "base/time.hpp"
#include "update/boot_record.hpp"

namespace ae::update {

struct evidence {
  micros uptime = 0;
  // Its updater has had a call, which takes frames both ways.
  bool is_reached = false;
  bool has_all_revocations = true;
  // The id of a group that has crashed, or 0. All have started before a trial is first judged.
  std::uint32_t ailing_group = 0;
};

// Empty while the trial goes on.
inline std::optional<slot_state> judge(const evidence& seen, const trial_terms& terms) {
  if (seen.ailing_group != 0) return slot_state::crashed;
  if (!seen.has_all_revocations) return slot_state::too_many_revoked;
  if (seen.is_reached && seen.uptime >= terms.settle_ms * millisecond) return slot_state::confirmed;
  if (seen.uptime >= terms.limit_ms * millisecond) return slot_state::unreached;
  return std::nullopt;
}

}  // namespace ae::update

#endif
