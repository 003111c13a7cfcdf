#include "ports/vm/devices/entropy.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "crypto/sha256.hpp"
#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/panic.hpp"

namespace ae::vm::entropy {
namespace {

using seed = std::array<std::uint64_t, 4>;

crypto::digest key;
std::array<std::uint32_t, 8> words;
std::size_t words_left = 0;

bool try_rdseed(std::uint64_t& word) {
  bool is_ready = false;
  asm volatile("rdseed %0" : "=r"(word), "=@ccc"(is_ready));
  return is_ready;
}

bool try_rdrand(std::uint64_t& word) {
  bool is_ready = false;
  asm volatile("rdrand %0" : "=r"(word), "=@ccc"(is_ready));
  return is_ready;
}

std::optional<seed> seed_from_cpu(bool (*try_word)(std::uint64_t&)) {
  seed got{};
  int tries_left = 1000;
  for (std::uint64_t& word : got) {
    while (!try_word(word)) {
      if (--tries_left == 0) return std::nullopt;
      __builtin_ia32_pause();
    }
  }
  return got;
}

// virtio-rng: section 5.4 of the specification. It may give fewer bytes than it is asked for.
std::optional<seed> seed_from_device(virtio::device& source, micros patience) {
  if (!source.negotiate(0)) return std::nullopt;
  const std::unique_ptr<virtio::queue> requests = source.open_queue(0, 4);
  if (!requests) return std::nullopt;
  source.start();
  seed got{};
  std::span<std::uint8_t> rest = writable_bytes_of(got);
  while (!rest.empty()) {
    const std::size_t given = source.ask(*requests, {virtio::to_fill(rest)}, patience).value_or(0);
    if (given == 0) {
      source.abandon();
      return std::nullopt;
    }
    rest = rest.subspan(given);
  }
  source.reset();
  return got;
}

crypto::digest derive(std::uint8_t purpose) {
  crypto::sha256 hash;
  hash.add(key);
  hash.add(bytes_of(purpose));
  return hash.finish();
}

}  // namespace

void start(const virtio::device_list& devices) {
  crypto::sha256 pool;
  bool is_seeded = false;
  const auto mix = [&](const std::optional<seed>& got) {
    // A source that has failed may say that it has not, and give the same each time.
    if (!got || std::ranges::adjacent_find(*got) != got->end()) return;
    pool.add(bytes_of(*got));
    is_seeded = true;
  };
  if ((ask_cpu(7).ebx & (1U << 18U)) != 0) mix(seed_from_cpu(try_rdseed));
  if ((ask_cpu(1).ecx & (1U << 30U)) != 0) mix(seed_from_cpu(try_rdrand));
  for (virtio::device* each : devices) {
    if (!each->is(virtio::device_type::entropy)) continue;
    mix(seed_from_device(*each, is_seeded ? second : 30 * second));
  }
  if (!is_seeded) {
    give_up(
        "the machine has no source of entropy. Give QEMU `-cpu max`, or `-device "
        "virtio-rng-device` (on pc, virtio-rng-pci)");
  }
  key = pool.finish();
}

// The key moves on and each word is wiped, so the kernel's memory does not tell what was drawn.
std::uint32_t next_word() {
  if (words_left == 0) {
    std::ranges::copy(derive(0), writable_bytes_of(words).begin());
    key = derive(1);
    words_left = words.size();
  }
  return std::exchange(words[--words_left], 0);
}

}  // namespace ae::vm::entropy
