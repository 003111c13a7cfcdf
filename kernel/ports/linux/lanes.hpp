// The memory between two groups of a node. A lane has one writer, and is read-only to its reader.
// A client has a request lane to each of its servers, which has a reply lane back.

#ifndef AE_PORTS_LINUX_LANES_HPP
#define AE_PORTS_LINUX_LANES_HPP

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/mailbox.hpp"

namespace ae::linux_port {

// A server may still be reading the arguments of a client that has crashed. So a client's request
// lanes and buffers exist several times over, and each life gets a bank that nobody is reading.
inline constexpr std::uint32_t bank_count = 4;
// A life that has no bank calls through the kernel.
inline constexpr std::uint32_t no_bank = bank_count;

// One word, so that it is read whole. In base `bank_count + 1`, its last digit gives the bank (0
// for none), and the rest count the times that the group has started or ended.
using life = std::uint32_t;

constexpr std::uint32_t bank_of(life current) { return no_bank - (current % (bank_count + 1)); }

constexpr life next_life(life current, std::uint32_t bank) {
  return (((current / (bank_count + 1)) + 1) * (bank_count + 1)) + (no_bank - bank);
}

// Each start and each end is one step, so this counts the times that the group has ended.
constexpr std::uint32_t endings_of(life current) { return current / (bank_count + 1) / 2; }

// A pair's lanes are emptied before a new image changes either group, or the wires between them.
enum class passage : std::uint8_t {
  open,
  closing,  // The server serves what is in the lane, and the client calls through the kernel.
  shut,     // The server serves nothing more.
};

// One word too. In base 3 its last digit is the passage, and it grows with each change.
using gate_turn = std::uint32_t;

constexpr passage passage_of(gate_turn turn) { return static_cast<passage>(turn % 3); }

// What the kernel tells the two groups of a pair. Only it can write here.
struct gate {
  life client;
  life server;
  gate_turn turn;

  passage now() const { return passage_of(observe(turn)); }
};

// A run of a message that stays where it is, in one of the client's buffers.
struct lane_loan {
  std::uint32_t at;  // In the message.
  std::uint32_t size;
  std::uint32_t from;  // In the bank of buffers.
};

// A payload that fits is in `data`. Any other is at `head.address` in the arena, and `data` has
// its loans.
struct alignas(64) lane_entry {
  static constexpr std::size_t inline_limit = 960;

  entry_head head;
  std::uint32_t loan_count;
  std::array<std::uint8_t, inline_limit> data;
};

struct lane {
  static constexpr std::uint32_t slots = 64;
  static constexpr std::size_t arena_size = std::size_t{32} * 1024 * 1024;

  // What seldom changes has a cache line of its own, as has each counter.

  // The two lives that the counters are for. The client moves on first, and the server follows.
  alignas(64) std::uint64_t session;
  std::uint32_t is_asleep;   // Its writer is, and wants its doorbell rung.
  std::uint32_t held_banks;  // Of a reply lane: a bit for each bank that the server is reading.
  gate_turn emptied_in;      // Of a request lane: the client has no call here as of that turn.
  alignas(64) std::uint32_t written;
  alignas(64) std::uint32_t read;  // Of the opposite lane.
  std::array<lane_entry, slots> entries;
  alignas(4096) std::array<std::uint8_t, arena_size> arena;
};

}  // namespace ae::linux_port

#endif
