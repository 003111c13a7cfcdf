// All that a running image does to flash for an update: it fills the spare slot, asks for its
// trial, and ends its own. It never erases the slot that it runs from.

#ifndef AE_UPDATE_INSTALLER_HPP
#define AE_UPDATE_INSTALLER_HPP

#include <cstdint>
#include <optional>
#include <span>

#include "update/boot_record.hpp"
#include "update/flash.hpp"
#include "update/package.hpp"

namespace ae::update {

// What follows an image in its slot is left erased, for the tokens that it is told are revoked.
inline constexpr std::uint32_t revocation_room = 256;

class installer {
 public:
  // A trial that a reset cut short may have met a loss of power, so an image gets a few.
  static constexpr std::uint8_t most_trials = 3;

  installer(flash& chip, const layout& places, std::uint32_t running_index, const addressee& board);

  const slot& running() const { return record_.state().slots[1 - spare_index_]; }
  const slot& spare() const { return spare_; }
  std::uint32_t spare_index() const { return spare_index_; }
  const trial_terms& trial() const { return record_.state().trial; }

  // It erases nothing of a slot. The package that is in the spare one goes on from where it was.
  refusal offer(byte_view header);
  // Decrypts the piece in place.
  refusal write(std::uint32_t offset, std::span<std::uint8_t> piece);
  // If this gives `none`, the next boot tries the image.
  refusal install();

  // `verdict` is `confirmed`, or why the next boot goes back.
  [[nodiscard]] bool end_trial(slot_state verdict, std::uint32_t culprit = 0);
  // Adds to the running image's list of revoked tokens those that the other image was told of.
  // False if some do not fit.
  [[nodiscard]] bool carry_revocations(address list);

 private:
  bool may_go_on() const;
  bool erase_units(std::uint32_t from, std::uint32_t to);
  refusal keep(const slot& next, const trial_terms& terms);

  flash& chip_;
  const layout& places_;
  addressee board_;
  std::uint32_t spare_index_;
  boot_record record_;
  slot spare_;  // Ahead of the record's by the pieces since its last checkpoint.
  std::optional<package> offered_;
};

}  // namespace ae::update

#endif
