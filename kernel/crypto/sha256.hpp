// SHA-256 (FIPS 180-4), with HMAC (RFC 2104) and HKDF (RFC 5869) over it.

#ifndef AE_CRYPTO_SHA256_HPP
#define AE_CRYPTO_SHA256_HPP

#include <array>
#include <cstdint>

#include "base/bytes.hpp"

namespace ae::crypto {

// Also every key: a digest keys the next HMAC, or a cipher.
using digest = std::array<std::uint8_t, 32>;

class sha256 {
 public:
  sha256();
  void add(byte_view data);
  digest finish();

 private:
  std::array<std::uint32_t, 8> state_;
  std::array<std::uint8_t, 64> block_;
  std::size_t size_ = 0;
};

// A copy has its key hashed already.
class hmac {
 public:
  explicit hmac(byte_view key);
  void add(byte_view data) { inner_.add(data); }
  digest finish();

 private:
  sha256 inner_;
  sha256 outer_;
};

digest hmac_of(byte_view key, byte_view message);
// The first 32 bytes of its output.
digest hkdf(byte_view salt, byte_view secret, byte_view info);

// Takes as long wherever the two differ.
bool equal(byte_view a, byte_view b);

}  // namespace ae::crypto

#endif
