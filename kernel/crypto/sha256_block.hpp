// SHA-256's compression of one block.

#ifndef AE_CRYPTO_SHA256_BLOCK_HPP
#define AE_CRYPTO_SHA256_BLOCK_HPP

#include <array>
#include <cstdint>

namespace ae::crypto {

using sha256_state = std::array<std::uint32_t, 8>;
using sha256_block = std::array<std::uint8_t, 64>;

// With the CPU's SHA or vector instructions, if it has them.
void compress(sha256_state& state, const sha256_block& block);
void compress_portably(sha256_state& state, const sha256_block& block);

}  // namespace ae::crypto

#endif
