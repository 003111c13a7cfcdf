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

// These two are of words, or of vectors of them.
template <class Word>
[[gnu::always_inline]] inline Word rotated_left(Word word, unsigned bits) {
  return (word << bits) | (word >> (32 - bits));
}

template <class Word>
[[gnu::always_inline]] inline void quarter_round(Word& a, Word& b, Word& c, Word& d) {
  Word w = a, x = b, y = c, z = d;
  w += x;
  z = rotated_left(z ^ w, 16);
  y += z;
  x = rotated_left(x ^ y, 12);
  w += x;
  z = rotated_left(z ^ w, 8);
  y += z;
  x = rotated_left(x ^ y, 7);
  a = w, b = x, c = y, d = z;
}

#ifdef __arm__

using chacha_blocks = std::array<chacha_words, 1>;

void make_blocks(chacha_blocks& blocks, const chacha_words& input) {
  // Of the rounds' columns, then their diagonals: the four words of each, as hex digits.
  static constexpr std::array<std::uint16_t, 8> quarters = {0x048c, 0x159d, 0x26ae, 0x37bf,
                                                            0x05af, 0x16bc, 0x278d, 0x349e};
  chacha_words& words = blocks[0] = input;
  for (unsigned round = 0; round < 20; round += 2) {
    for (const unsigned at : quarters) {
      quarter_round(words[at >> 12], words[(at >> 8) % 16], words[(at >> 4) % 16], words[at % 16]);
    }
  }
  for (unsigned index = 0; index < 16; ++index) words[index] += input[index];
}

#else

// Each step waits for the last, so two blocks side by side take little longer than one.
using chacha_blocks = std::array<chacha_words, 2>;

void make_blocks(chacha_blocks& blocks, const chacha_words& input) {
  using row = std::uint32_t __attribute__((vector_size(16)));
  auto first = __builtin_bit_cast(std::array<std::array<row, 4>, 2>, (chacha_blocks{input, input}));
  first[1][3] += row{1};
  auto rows = first;
  for (unsigned round = 0; round < 20; round += 2) {
    // Turning the rows makes columns of the diagonals.
#pragma unroll
    for (auto& [a, b, c, d] : rows) {
      quarter_round(a, b, c, d);
      b = __builtin_shufflevector(b, b, 1, 2, 3, 0);
      c = __builtin_shufflevector(c, c, 2, 3, 0, 1);
      d = __builtin_shufflevector(d, d, 3, 0, 1, 2);
    }
#pragma unroll
    for (auto& [a, b, c, d] : rows) {
      quarter_round(a, b, c, d);
      b = __builtin_shufflevector(b, b, 3, 0, 1, 2);
      c = __builtin_shufflevector(c, c, 2, 3, 0, 1);
      d = __builtin_shufflevector(d, d, 1, 2, 3, 0);
    }
  }
#pragma unroll
  for (unsigned at = 0; at < 8; ++at) rows[at / 4][at % 4] += first[at / 4][at % 4];
  blocks = __builtin_bit_cast(chacha_blocks, rows);
}

#endif

class chacha20 {
 public:
  chacha20(const digest& key, const nonce& once) {
    std::memcpy(input_.data(), "expand 32-byte k", 16);
    std::memcpy(&input_[4], key.data(), key.size());
    input_[counter] = 0;
    std::memcpy(&input_[13], once.data(), once.size());
  }

  const chacha_words& next_block() {
    const std::size_t index = input_[counter] % blocks_.size();
    if (index == 0) make_blocks(blocks_, input_);
    ++input_[counter];
    return blocks_[index];
  }

  // Starts with the next block.
  void apply(const sealed_parts& parts) {
    const std::uint8_t* stream = nullptr;
    std::size_t position = 0;
    for (const std::span<std::uint8_t>& part : parts.secret) {
      for (std::size_t at = 0; at < part.size();) {
        const std::size_t used = position % block_size;
        if (used == 0) stream = bytes_of(next_block()).data();
        // A run within one block is a loop that the compiler can do many bytes at a time.
        const std::size_t run = is_compact ? 1 : std::min(part.size() - at, block_size - used);
        for (std::size_t index = 0; index < run; ++index) part[at + index] ^= stream[used + index];
        at += run;
        position += run;
      }
    }
  }

 private:
  static constexpr std::size_t counter = 12;
  static constexpr std::size_t block_size = sizeof(chacha_words);

  chacha_words input_;
  chacha_blocks blocks_;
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
