// What each slot holds, and how far it is trusted. Every change appends the whole of that, so it is
// made or not made whenever the power fails.

#ifndef AE_UPDATE_BOOT_RECORD_HPP
#define AE_UPDATE_BOOT_RECORD_HPP

#include <array>
#include <cstdint>

#include "crypto/sha256.hpp"
#include "update/flash.hpp"

namespace ae::update {

// `update_slot_state` of the library. Those from `interrupted` on say why an image was given up.
enum class slot_state : std::uint8_t {
  empty,
  receiving,
  ready,
  on_trial,
  confirmed,
  interrupted,
  unreached,
  crashed,
  corrupt,
  too_many_revoked,
};

// `update_slot` of the library.
struct slot_status {
  std::uint32_t sequence;
  std::uint32_t size;
  std::uint32_t received;
  std::uint32_t culprit;
  slot_state state;
  std::uint8_t trials;
  std::uint16_t padding;
};

struct slot : slot_status {
  crypto::digest hash;

  const slot_status& status() const { return *this; }
};

// How long an image on trial has, and how long its groups must have stayed up by then.
struct trial_terms {
  std::uint32_t limit_ms;
  std::uint32_t settle_ms;
};

struct boot_state {
  std::array<slot, 2> slots;
  trial_terms trial;
};

class boot_record {
 public:
  // With no entry that is whole, both slots are empty.
  boot_record(flash& chip, const layout& places);

  const boot_state& state() const { return newest_.state; }
  // If it fails, `state` stays as it was.
  [[nodiscard]] bool append(const boot_state& next);

 private:
  // The image builder writes the first.
  struct entry {
    static constexpr std::uint32_t current_format = 0x0152'4241;  // "ABR", 1

    std::uint32_t format;
    std::uint32_t generation;
    boot_state state;
    std::array<std::uint8_t, 8> check;

    decltype(check) expected_check() const;
  };
  static_assert(sizeof(entry) == 128);

  void scan(std::uint32_t unit);

  flash& chip_;
  const layout& places_;
  entry newest_{};
  std::uint32_t unit_ = 0;  // That has `newest_`.
  std::uint32_t used_;      // Of that unit, with any entries that were left torn.
};

}  // namespace ae::update

#endif
