// A sealed package: a header, and an image for each slot in pieces.
// docs/internals/formats.md has the format, and packages/rollout/src/boards makes it.

#ifndef AE_UPDATE_PACKAGE_HPP
#define AE_UPDATE_PACKAGE_HPP

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "crypto/sha256.hpp"
#include "update/boot_record.hpp"

namespace ae::update {

// `update_refusal` of the library.
enum class refusal : std::uint8_t {
  none,
  damaged,
  newer_format,
  other_node,
  other_platform,
  other_project,
  replayed,
  too_large,
  on_trial,
  out_of_order,
  reverted,
  flash_fault,
};

inline constexpr std::uint32_t piece_size = 1024;

struct package_terms {
  std::uint32_t magic;
  std::uint32_t format;
  std::uint32_t node;
  std::uint32_t platform;
  std::uint32_t sequence;
  trial_terms trial;
  std::array<std::uint32_t, 2> sizes;
  crypto::digest identity;
  std::array<crypto::digest, 2> hashes;
};

// Whom a package must be for.
struct addressee {
  std::uint32_t node;
  std::uint32_t platform;
  const crypto::digest& node_root;
};

class package {
 public:
  // Nothing else here means anything unless this gives `none`.
  refusal open_header(byte_view header, const addressee& board);

  const package_terms& terms() const { return terms_; }
  // Decrypts it in place. Empty unless it is that very piece of this package.
  byte_view open_piece(std::uint32_t slot_index, std::uint32_t offset,
                       std::span<std::uint8_t> sealed) const;

 private:
  package_terms terms_{};
  crypto::digest key_{};
};

}  // namespace ae::update

#endif
