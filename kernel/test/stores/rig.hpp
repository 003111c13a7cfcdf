// A group's real scheduler, run by hand, over a model of NOR flash.

#ifndef AE_TEST_STORES_RIG_HPP
#define AE_TEST_STORES_RIG_HPP

#include <doctest/doctest.h>

#include <random>

#include "group/entry.hpp"
#include "library/stores/device.hpp"

namespace rig {

using stores::geometry;
using stores::u32;

class dice {
 public:
  explicit dice(u32 seed) : engine_(seed) {}

  u32 below(std::size_t limit) { return engine_() % limit; }

  // Some are all ones, which look erased.
  std::string bytes(u32 count) {
    std::string drawn(count, '\xFF');
    if (below(8) != 0)
      std::ranges::generate(drawn, [this] { return static_cast<char>(engine_()); });
    return drawn;
  }

 private:
  std::mt19937 engine_;
};

// False if nothing is left to run.
inline bool take_step() {
  ae::group::scheduler& tasks = ae::group::runtime::get().tasks();
  tasks.begin_turn(ae::group::port::now());
  if (!tasks.has_ready()) return false;
  tasks.resume_next();
  return true;
}

template <class T>
ae::result<T> run(ae::task<T> work) {
  while (!ae::detail::has_ended(work)) {
    if (!take_step()) FAIL("a call never ends");
  }
  return ae::detail::take_result(work);
}

// A write, or with no bytes, an erase.
struct operation {
  u32 offset;
  std::vector<std::uint8_t> bytes;
};

// What outlasts the power.
struct chip {
  explicit chip(geometry of)
      : shape(of), bytes(std::size_t{of.block_size} * of.blocks, '\xFF'), is_weak(of.blocks) {}

  void complete(const operation& done) {
    if (done.bytes.empty()) {
      bytes.replace(done.offset, shape.block_size, shape.block_size, '\xFF');
      is_weak[done.offset / shape.block_size] = false;
    }
    std::ranges::copy(done.bytes, bytes.begin() + done.offset);
  }

  void tear(const operation& cut, dice& luck) {
    cut.bytes.empty() ? tear_erase(cut.offset, luck) : tear_write(cut, luck);
  }

  geometry shape;
  std::string bytes;
  // Its erase was cut short, so whatever it looks like, it would not hold what is written.
  std::vector<bool> is_weak;

 private:
  // Any of the bits that were to be cleared may still be set.
  void tear_write(const operation& cut, dice& luck) {
    complete(cut);
    const auto spoil = [&](std::size_t at, u32 bits) {
      bytes[cut.offset + at] = static_cast<char>(bytes[cut.offset + at] | bits);
    };
    const u32 from = luck.below(cut.bytes.size());
    const u32 way = luck.below(3);
    if (way == 0) return spoil(from, 1U << luck.below(8));
    for (std::size_t at = way == 1 ? from : 0; at < cut.bytes.size(); ++at) {
      spoil(at, way == 1 && at / 4 > from / 4 ? 0xFF : luck.below(256));
    }
  }

  // Some chips clear a block before they erase it, so bits may go either way.
  void tear_erase(u32 start, dice& luck) {
    const u32 size = shape.block_size;
    const u32 from = luck.below(size);
    const u32 way = luck.below(4);
    if (way == 0) bytes.replace(start, size, size, '\xFF');
    if (way == 1) bytes.replace(start + from, size - from, size - from, '\xFF');
    if (way == 2) bytes.replace(start, from, from, '\0');
    for (u32 at = 0; way == 3 && at < size; at += 1 + luck.below(200)) {
      bytes[start + at] = static_cast<char>(bytes[start + at] | luck.below(256));
    }
    is_weak[start / size] = true;
  }
};

// Fails the test if a store breaks a rule of `ambience::storage`.
class flash final : public stores::device {
 public:
  explicit flash(chip start) : held(std::move(start)) {}

  ae::task<geometry> measure() override { co_return held.shape; }

  ae::task<std::vector<std::uint8_t>> read(u32 offset, u32 count) override {
    if (count > longest_access || offset + count > held.bytes.size()) FAIL("a read out of range");
    if (has_mishap()) co_return ae::error::timeout;
    const auto* start = reinterpret_cast<const std::uint8_t*>(held.bytes.data()) + offset;
    co_return std::vector(start, start + count);
  }

  ae::task<bool> write(u32 offset, std::span<const std::uint8_t> bytes) override {
    if (bytes.size() > longest_access || (offset | bytes.size()) % word != 0) FAIL("a bad write");
    if (held.is_weak.at(offset / held.shape.block_size)) FAIL("a write to a half-erased block");
    const auto onto = std::string_view(held.bytes).substr(offset, bytes.size());
    if (onto.find_first_not_of('\xFF') != std::string_view::npos) FAIL("a write onto used words");
    if (offset == worn_word) co_return ae::error::failed;
    co_return co_await perform({offset, {bytes.begin(), bytes.end()}});
  }

  ae::task<bool> erase(u32 block) override {
    if (block >= held.shape.blocks) FAIL("an erase out of range");
    ++erasures;
    return perform({block * held.shape.block_size, {}});
  }

  chip held;
  std::vector<operation> history;
  u32 erasures = 0;
  std::optional<u32> worn_word;
  // While this is set, one access in 20 times out: done, torn or not begun.
  dice* mishaps = nullptr;

 private:
  bool has_mishap() const { return mishaps != nullptr && mishaps->below(20) == 0; }

  ae::task<bool> perform(operation wanted) {
    const bool is_late = has_mishap();
    const u32 way = is_late ? mishaps->below(3) : 0;
    if (way == 0) held.complete(wanted);
    if (way == 1) held.tear(wanted, *mishaps);
    history.push_back(std::move(wanted));
    // Other calls get their chance, as they do while a real device works.
    co_await ae::detail::first_of(nullptr);
    if (is_late) co_return ae::error::timeout;
    co_return true;
  }
};

}  // namespace rig

#endif
