#include "crypto/sha256_block.hpp"

#include <cstring>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace ae::crypto {

namespace {

constexpr std::array<std::uint32_t, 64> round_constants = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

// Each of these three is of a word, or of a vector of them.
template <class Word>
[[gnu::always_inline]] inline Word rotated(Word word, unsigned right) {
  return (word >> right) | (word << (32 - right));
}

// What the words 15 and 2 places back add to the schedule's next.
template <class Word>
[[gnu::always_inline]] inline Word early_part(Word word) {
  return rotated(word, 7) ^ rotated(word, 18) ^ (word >> 3);
}

template <class Word>
[[gnu::always_inline]] inline Word late_part(Word word) {
  return rotated(word, 17) ^ rotated(word, 19) ^ (word >> 10);
}

// `input` is the round's constant plus its word of the schedule.
[[gnu::always_inline]] inline void run_round(sha256_state& working, std::uint32_t input) {
  auto& [a, b, c, d, e, f, g, h] = working;
  const std::uint32_t first =
      h + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + (g ^ (e & (f ^ g))) + input;
  const std::uint32_t second =
      (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + ((a & b) | (c & (a | b)));
  working = {first + second, a, b, c, d + first, e, f, g};
}

// The builtins, since <immintrin.h> takes longer to compile than the whole of this folder.
using four_words = std::uint32_t __attribute__((vector_size(16)));
using sixteen_bytes = std::uint8_t __attribute__((vector_size(16)));

[[maybe_unused]] four_words four_words_at(const void* address) {
  four_words words;
  std::memcpy(&words, address, sizeof words);
  return words;
}

[[maybe_unused]] four_words big_endian_words_at(const void* address) {
  const auto raw = (sixteen_bytes)four_words_at(address);
  return (four_words)__builtin_shufflevector(raw, raw, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14,
                                             13, 12);
}

}  // namespace

void compress_portably(sha256_state& state, const sha256_block& block) {
  // The last 16 words of the schedule.
  std::array<std::uint32_t, 16> words;
  std::memcpy(words.data(), block.data(), sizeof words);
  sha256_state working = state;
  for (unsigned round = 0; round < 64; ++round) {
    std::uint32_t& word = words[round % 16];
    if (round < 16) {
      word = __builtin_bswap32(word);
    } else {
      word += early_part(words[(round + 1) % 16]) + words[(round + 9) % 16] +
              late_part(words[(round + 14) % 16]);
    }
    run_round(working, round_constants[round] + word);
  }
  for (unsigned index = 0; index < 8; ++index) state[index] += working[index];
}

#ifdef __x86_64__

namespace {

__attribute__((target("sha,ssse3"))) void compress_with_sha_ni(sha256_state& state,
                                                               const sha256_block& block) {
  // The instructions keep A and C in the highest lanes.
  const four_words abef_before = {state[5], state[4], state[1], state[0]};
  const four_words cdgh_before = {state[7], state[6], state[3], state[2]};
  four_words abef = abef_before;
  four_words cdgh = cdgh_before;
  std::array<four_words, 4> schedule;
#pragma unroll
  for (std::size_t step = 0; step < 16; ++step) {
    four_words& words = schedule[step % 4];
    if (step < 4) {
      words = big_endian_words_at(&block[16 * step]);
    } else {
      const four_words last = schedule[(step + 3) % 4];
      words = __builtin_ia32_sha256msg1(words, schedule[(step + 1) % 4]);
      words += __builtin_shufflevector(schedule[(step + 2) % 4], last, 1, 2, 3, 4);
      words = __builtin_ia32_sha256msg2(words, last);
    }
    const four_words sums = words + four_words_at(&round_constants[4 * step]);
    // Two rounds turn ABEF into the next CDGH, so the two registers trade roles and trade back.
    cdgh = __builtin_ia32_sha256rnds2(cdgh, abef, sums);
    abef = __builtin_ia32_sha256rnds2(abef, cdgh, __builtin_shufflevector(sums, sums, 2, 3, 2, 3));
  }
  abef += abef_before;
  cdgh += cdgh_before;
  state = {abef[3], abef[2], cdgh[3], cdgh[2], abef[1], abef[0], cdgh[1], cdgh[0]};
}

bool cpu_has_sha_ni() {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_SHA) != 0;
}

}  // namespace

void compress(sha256_state& state, const sha256_block& block) {
  // Asked once, since a virtual machine traps on `cpuid`.
  static constinit decltype(&compress) chosen = nullptr;
  if (chosen == nullptr) chosen = cpu_has_sha_ni() ? compress_with_sha_ni : compress_portably;
  chosen(state, block);
}

#elif defined(__wasm_simd128__)

// Wasm has no instructions for SHA, but it can make the schedule four words at a time.
void compress(sha256_state& state, const sha256_block& block) {
  std::array<four_words, 4> schedule;
#pragma unroll
  for (std::size_t step = 0; step < 4; ++step) {
    schedule[step] = big_endian_words_at(&block[16 * step]);
  }
  auto& [first, second, third, last] = schedule;
  sha256_state working = state;
  // After eight rounds, each word is back in its own register.
#pragma unroll 2
  for (std::size_t step = 0; step < 16; ++step) {
    const four_words inputs = first + four_words_at(&round_constants[4 * step]);
    four_words next = first;
    if (step < 12) {
      next += early_part(__builtin_shufflevector(first, second, 1, 2, 3, 4)) +
              __builtin_shufflevector(third, last, 1, 2, 3, 4);
      // Its later two words depend on its earlier two.
      next += late_part(__builtin_shufflevector(last, four_words{}, 2, 3, 4, 5));
      next += late_part(__builtin_shufflevector(four_words{}, next, 2, 3, 4, 5));
    }
    schedule = {second, third, last, next};
#pragma unroll
    for (unsigned round = 0; round < 4; ++round) run_round(working, inputs[round]);
  }
  for (unsigned index = 0; index < 8; ++index) state[index] += working[index];
}

#else

void compress(sha256_state& state, const sha256_block& block) { compress_portably(state, block); }

#endif

}  // namespace ae::crypto
