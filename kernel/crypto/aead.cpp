#include "crypto/aead.hpp"

#include <algorithm>
#include <cstring>

namespace ae::crypto {

namespace {

// Only a board is short of room. Elsewhere, unrolling keeps the numbers in registers.
#ifdef __arm__
constexpr bool is_compact = true;
#else
constexpr bool is_compact = false;
#endif

using chacha_words = std::array<std::uint32_t, 16>;

// Of the rounds' columns, then their diagonals: the four words of each, as hex digits.
constexpr std::array<std::uint16_t, 8> quarters = {0x048c, 0x159d, 0x26ae, 0x37bf,
                                                   0x05af, 0x16bc, 0x278d, 0x349e};

[[gnu::always_inline]] inline void quarter_round(chacha_words& words, unsigned quarter) {
  std::uint32_t& a = words[quarter >> 12];
  std::uint32_t& b = words[(quarter >> 8) % 16];
  std::uint32_t& c = words[(quarter >> 4) % 16];
  std::uint32_t& d = words[quarter % 16];
  std::uint32_t w = a, x = b, y = c, z = d;
  w += x;
  z = __builtin_rotateleft32(z ^ w, 16);
  y += z;
  x = __builtin_rotateleft32(x ^ y, 12);
  w += x;
  z = __builtin_rotateleft32(z ^ w, 8);
  y += z;
  x = __builtin_rotateleft32(x ^ y, 7);
  a = w, b = x, c = y, d = z;
}

class chacha20 {
 public:
  chacha20(const digest& key, const nonce& once) {
    std::memcpy(input_.data(), "expand 32-byte k", 16);
    std::memcpy(&input_[4], key.data(), key.size());
    input_[counter] = 0;
    std::memcpy(&input_[13], once.data(), once.size());
  }

  const chacha_words& next_block() {
    chacha_words words = input_;
    for (unsigned round = 0; round < 20; round += 2) {
#pragma unroll is_compact ? 1 : 8
      for (const unsigned quarter : quarters) quarter_round(words, quarter);
    }
#pragma unroll is_compact ? 1 : 16
    for (unsigned index = 0; index < 16; ++index) block_[index] = words[index] + input_[index];
    ++input_[counter];
    return block_;
  }

  // Starts with the next block.
  void apply(const sealed_parts& parts) {
    const auto* stream = reinterpret_cast<const std::uint8_t*>(block_.data());
    std::size_t position = 0;
    for (const std::span<std::uint8_t>& part : parts.secret) {
      for (std::size_t at = 0; at < part.size();) {
        const std::size_t used = position % sizeof block_;
        if (used == 0) next_block();
        // A run within one block is a loop that the compiler can do many bytes at a time.
        const std::size_t run = is_compact ? 1 : std::min(part.size() - at, sizeof block_ - used);
        for (std::size_t index = 0; index < run; ++index) part[at + index] ^= stream[used + index];
        at += run;
        position += run;
      }
    }
  }

 private:
  static constexpr std::size_t counter = 12;

  chacha_words input_;
  chacha_words block_;
};

// Only of whole blocks, which is all that the construction gives it. Numbers are in words of 32
// bits, the lowest first, and are reduced by 2^130 = 5.
class poly1305 {
 public:
  explicit poly1305(const chacha_words& key) {
    for (unsigned index = 0; index < 4; ++index) {
      const std::uint32_t r = key[index] & (index == 0 ? 0x0fffffff : 0x0ffffffc);
      factors_[index] = (r >> 2) * 5;
      factors_[index + 4] = r;
      mask_[index] = key[index + 4];
    }
  }

  // The two as one text, padded with zeros.
  void add_padded(byte_view head, byte_view body) {
    const std::size_t size = head.size() + body.size();
    for (std::size_t start = 0; start < size; start += 16) {
      number block = {0, 0, 0, 0, 1};
      auto* to = reinterpret_cast<std::uint8_t*>(block.data());
      if (!is_compact && start + 16 <= head.size()) {
        std::memcpy(to, &head[start], 16);
      } else if (!is_compact && start >= head.size() && start + 16 <= size) {
        std::memcpy(to, &body[start - head.size()], 16);
      } else {
        for (std::size_t at = start; at < size && at < start + 16; ++at) {
          *to++ = at < head.size() ? head[at] : body[at - head.size()];
        }
      }
      add_block(block);
    }
  }

  seal_tag finish() {
    // The sum is below twice the prime, and is past it exactly if 5 more would reach 2^130.
    number trial = {5};
    add_to(trial, sum_);
    add_to(sum_, {(trial[4] >> 2) * 5});
    add_to(sum_, mask_);
    seal_tag tag;
    std::memcpy(tag.data(), sum_.data(), tag.size());
    return tag;
  }

 private:
  using number = std::array<std::uint32_t, 5>;

  static std::uint32_t low(std::uint64_t wide) { return static_cast<std::uint32_t>(wide); }

  static void add_to(number& sum, const number& more) {
    std::uint64_t carry = 0;
#pragma unroll is_compact ? 1 : 5
    for (unsigned index = 0; index < 5; ++index) {
      carry += std::uint64_t{sum[index]} + more[index];
      sum[index] = low(carry);
      carry >>= 32;
    }
  }

  void add_block(const number& block) {
    add_to(sum_, block);
    number product;
    std::uint64_t column = 0;
#pragma unroll is_compact ? 1 : 4
    for (unsigned place = 0; place < 4; ++place) {
#pragma unroll is_compact ? 1 : 5
      for (unsigned index = 0; index < 5; ++index) {
        column += std::uint64_t{sum_[index]} * factors_[place + 4 - index];
      }
      product[place] = low(column);
      column >>= 32;
    }
    const std::uint32_t top = low(column) + sum_[4] * (factors_[4] % 4);
    product[4] = top % 4;
    sum_ = {(top >> 2) * 5};
    add_to(sum_, product);
  }

  // The words of r, after what each is worth when a product wraps past 2^128.
  std::array<std::uint32_t, 8> factors_;
  number mask_ = {};
  number sum_ = {};
};

// The cipher's first block keys the authenticator, and the rest encrypt.
struct one_message {
  one_message(const digest& key, const nonce& once) : cipher(key, once), mac(cipher.next_block()) {}

  seal_tag tag_of(const sealed_parts& parts) {
    const auto& [clear, secret] = parts;
    const std::array<std::uint64_t, 2> sizes = {clear[0].size() + clear[1].size(),
                                                secret[0].size() + secret[1].size()};
    mac.add_padded(clear[0], clear[1]);
    mac.add_padded(secret[0], secret[1]);
    mac.add_padded(bytes_of(sizes), {});
    return mac.finish();
  }

  chacha20 cipher;
  poly1305 mac;
};

}  // namespace

seal_tag seal(const digest& key, const nonce& once, const sealed_parts& parts) {
  one_message message(key, once);
  message.cipher.apply(parts);
  return message.tag_of(parts);
}

bool open(const digest& key, const nonce& once, const sealed_parts& parts, const seal_tag& tag) {
  one_message message(key, once);
  if (!equal(message.tag_of(parts), tag)) return false;
  message.cipher.apply(parts);
  return true;
}

}  // namespace ae::crypto
