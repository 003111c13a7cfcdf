#include "update/installer.hpp"

#include <algorithm>

#include "access/access.hpp"

namespace ae::update {
namespace {

// After a boot, a transfer goes on from a multiple of this, and some words get a second write. An
// STM32 allows that. An nRF allows only so many, but each of these starts a page, which is erased.
constexpr std::uint32_t checkpoint_size = 4096;

}  // namespace

installer::installer(flash& chip, const layout& places, std::uint32_t running_index,
                     const addressee& board)
    : chip_(chip),
      places_(places),
      board_(board),
      spare_index_(1 - running_index),
      record_(chip, places),
      spare_(record_.state().slots[spare_index_]) {
  const bool was_passed_over = spare_.sequence > running().sequence &&
                               spare_.state >= slot_state::ready &&
                               spare_.state <= slot_state::confirmed;
  if (was_passed_over) spare_.state = slot_state::corrupt;
}

refusal installer::offer(byte_view header) {
  package given;
  if (const refusal why = given.open_header(header, board_); why != refusal::none) return why;
  // During a trial, the spare slot is the way back.
  if (running().state != slot_state::confirmed || spare_.state == slot_state::ready) {
    return refusal::on_trial;
  }
  const package_terms& terms = given.terms();
  slot fresh{{}, terms.hashes[spare_index_]};
  fresh.sequence = terms.sequence;
  fresh.size = terms.sizes[spare_index_];
  fresh.state = slot_state::receiving;

  if (fresh.sequence > std::max(running().sequence, spare_.sequence)) {
    if (fresh.size > places_.slot_size - revocation_room) return refusal::too_large;
    if (keep(fresh, terms.trial) != refusal::none) return refusal::flash_fault;
  } else if (fresh.sequence != spare_.sequence || !crypto::equal(fresh.hash, spare_.hash) ||
             spare_.state == slot_state::confirmed) {
    return refusal::replayed;
  } else if (!may_go_on()) {
    return refusal::reverted;
  }
  offered_ = given;
  return refusal::none;
}

refusal installer::write(std::uint32_t offset, std::span<std::uint8_t> piece) {
  if (!offered_ || offset != spare_.received || offset == spare_.size) return refusal::out_of_order;
  const byte_view text = offered_->open_piece(spare_index_, offset, piece);
  const std::uint32_t end = std::min(offset + piece_size, spare_.size);
  if (text.size() != end - offset) return refusal::damaged;

  const bool is_last = end == spare_.size;
  slot next = spare_;
  next.received = end;
  // Unless all of this works, the transfer goes back to its last checkpoint.
  spare_ = record_.state().slots[spare_index_];
  if (!erase_units(offset, is_last ? end + revocation_room : end) ||
      !chip_.write(places_.slots[spare_index_] + offset, text)) {
    return refusal::flash_fault;
  }
  if (is_last || end % checkpoint_size == 0) return keep(next, trial());
  spare_ = next;
  return refusal::none;
}

refusal installer::install() {
  if (!offered_ || spare_.received != spare_.size || !may_go_on()) return refusal::out_of_order;
  slot next = spare_;
  next.state = slot_state::ready;
  return keep(next, trial());
}

bool installer::end_trial(slot_state verdict, std::uint32_t culprit) {
  boot_state next = record_.state();
  next.slots[1 - spare_index_].state = verdict;
  next.slots[1 - spare_index_].culprit = culprit;
  return record_.append(next);
}

// Those that came with the other image are left behind: the hub gave this one the list as it was
// then, and that is how tokens that have expired make room.
bool installer::carry_revocations(address list) {
  if (spare_.size == 0 || spare_.received != spare_.size) return true;
  constexpr std::uint32_t id_size = sizeof(access::revocation);
  const address told = places_.slots[spare_index_] + spare_.size;
  for (address from = told; from < told + revocation_room; from += id_size) {
    if (chip_.is_blank(from, id_size)) break;
    const byte_view id = chip_.view(from, id_size);
    for (address to = list;; to += id_size) {
      if (to == list + revocation_room) return false;
      if (crypto::equal(chip_.view(to, id_size), id)) break;
      if (chip_.is_blank(to, id_size) && chip_.write(to, id)) break;
    }
  }
  return true;
}

bool installer::may_go_on() const {
  return spare_.state == slot_state::receiving ||
         (spare_.state == slot_state::interrupted && spare_.trials < most_trials);
}

// Even one that looks blank, as its last erase may have been cut short.
bool installer::erase_units(std::uint32_t from, std::uint32_t to) {
  for (std::uint32_t offset = from; offset < to; offset += piece_size) {
    const address place = places_.slots[spare_index_] + offset;
    if (chip_.starts_unit(place) && !chip_.erase(place)) return false;
  }
  return true;
}

refusal installer::keep(const slot& next, const trial_terms& terms) {
  boot_state state = record_.state();
  state.slots[spare_index_] = next;
  state.trial = terms;
  if (!record_.append(state)) return refusal::flash_fault;
  spare_ = next;
  return refusal::none;
}

}  // namespace ae::update
