#ifndef AE_ACCESS_LEAF_KEYS_HPP
#define AE_ACCESS_LEAF_KEYS_HPP

#include <array>
#include <cstdint>
#include <optional>

#include "base/bytes.hpp"
#include "crypto/sha256.hpp"

namespace ae::access {

// The HMACs that tag the leaves of the latest few tokens. With one at hand, a short request costs
// two blocks of SHA-256, however long its token is. Each follows from a tag and the frames after
// it alone, so none ever goes stale, and none says that a call is allowed.
class leaf_keys {
 public:
  const crypto::hmac* find(const crypto::digest& start, byte_view frames) const;
  // In place of the oldest. It passes over a long token.
  void keep(const crypto::digest& start, byte_view frames, const crypto::hmac& key);

 private:
  struct kept {
    crypto::digest start;
    std::size_t size;
    std::array<std::uint8_t, 128> frames;
    std::optional<crypto::hmac> key;
  };

  std::size_t oldest_ = 0;
  std::array<kept, 8> kept_ = {};
};

}  // namespace ae::access

#endif
