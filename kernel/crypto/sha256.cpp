#include "crypto/sha256.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "crypto/sha256_block.hpp"

namespace ae::crypto {

namespace {

constexpr sha256_state initial_state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

constexpr std::uint8_t inner_pad = 0x36;
constexpr std::uint8_t outer_pad = 0x5c;

void add_masked(sha256& hash, sha256_block& key, std::uint8_t mask) {
  for (std::uint8_t& byte : key) byte ^= mask;
  hash.add(key);
}

}  // namespace

sha256::sha256() : state_(initial_state) {}

void sha256::add(byte_view data) {
  while (!data.empty()) {
    const std::size_t used = size_ % block_.size();
    const std::size_t taken = std::min(data.size(), block_.size() - used);
    std::memcpy(&block_[used], data.data(), taken);
    data = data.subspan(taken);
    size_ += taken;
    if (size_ % block_.size() == 0) compress(state_, block_);
  }
}

digest sha256::finish() {
  const std::uint64_t bits = __builtin_bswap64(std::uint64_t{size_} * 8);
  const sha256_block padding = {0x80};
  add({padding.data(), 1 + (55 - size_) % padding.size()});
  add(bytes_of(bits));
  for (std::uint32_t& word : state_) word = __builtin_bswap32(word);
  return __builtin_bit_cast(digest, state_);
}

hmac::hmac(byte_view key) {
  sha256_block padded = {};
  digest hashed;
  if (key.size() > padded.size()) {
    inner_.add(key);
    hashed = inner_.finish();
    new (&inner_) sha256;  // A temporary would take room on a board's stack.
    key = hashed;
  }
  if (!key.empty()) std::memcpy(padded.data(), key.data(), key.size());
  add_masked(inner_, padded, inner_pad);
  add_masked(outer_, padded, inner_pad ^ outer_pad);
}

digest hmac::finish() {
  outer_.add(inner_.finish());
  return outer_.finish();
}

digest hmac_of(byte_view key, byte_view message) {
  hmac mac(key);
  mac.add(message);
  return mac.finish();
}

digest hkdf(byte_view salt, byte_view secret, byte_view info) {
  const digest extracted = hmac_of(salt, secret);
  const std::uint8_t first_block = 1;
  hmac mac(extracted);
  mac.add(info);
  mac.add({&first_block, 1});
  return mac.finish();
}

bool equal(byte_view a, byte_view b) {
  if (a.size() != b.size()) return false;
  unsigned difference = 0;
  for (std::size_t index = 0; index < a.size(); ++index) {
    difference |= a[index] ^ b[index];
    asm("" : "+r"(difference));  // So that no compiler stops at the first difference.
  }
  return difference == 0;
}

}  // namespace ae::crypto
