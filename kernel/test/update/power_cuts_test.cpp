// At each change to flash, a copy of the board loses its power, and must then finish the update.

#include <cstdlib>
#include <iostream>

#include "test/update/board.hpp"

namespace rig {
namespace {

enum class conduct : std::uint8_t { confirms, crashes, hangs };

struct order {
  release next;
  conduct on_trial;
};

// Which changes to cut.
using choice = bool (*)(const operation&);

bool every_change(const operation& /*change*/) { return true; }

bool all_but_words_of_images(const operation& change) {
  return !change.word || change.place < described().places.slots[0];
}

// Those next to the borders of pages and sectors, and a few between.
bool some_words_too(const operation& change) {
  return all_but_words_of_images(change) || (change.place + 4) % 4096 < 8 ||
         change.place % 997 == 0;
}

// A board, with what it has promised.
struct world {
  explicit world(const release& first) : chip(flashed_with(first)), old(first) {}

  strict_flash chip;
  release old;
  std::optional<release> earlier;  // The order before this one.
  std::vector<std::uint64_t> revoked;
  bool has_confirmed = false;
  u32 trials = 0;
};

class experiment {
 public:
  explicit experiment(choice is_cut) : is_cut_(is_cut) {}
  ~experiment() { std::cout << "cuts: " << cuts_[0] << " and " << cuts_[1] << " in recovery\n"; }
  experiment(const experiment&) = delete;
  experiment& operator=(const experiment&) = delete;

  void run(world& board, const order& given) {
    board.chip.before = [&](const operation& change) {
      if (!is_cut_(change)) return;
      // An erase can be left in more ways than a write.
      for (u32 way = 0; way < (change.word ? 1 : 10); ++way) cut(board, given, change, 0);
    };
    board.has_confirmed = false;
    board.trials = 0;
    deliver(board, given);
    board.chip.before = nullptr;
    if (given.on_trial == conduct::confirms) board.old = given.next;
    board.earlier = given.next;
  }

 private:
  void cut(const world& board, const order& given, const operation& change, u32 depth) {
    ++cuts_.at(depth);
    // Assigned rather than made anew, which would be most of the work.
    std::unique_ptr<world>& copy = copies_.at(depth);
    if (!copy) copy = std::make_unique<world>(board);
    *copy = board;
    copy->chip.before = nullptr;
    copy->chip.tear(change, luck_);
    u32 until_next_cut = luck_() % 300;
    if (depth == 0) {
      copy->chip.before = [&](const operation& again) {
        const bool is_loader = copy->chip.in_use.second == 0 && boots_ == 1;
        if ((is_loader && luck_() % 8 == 0) || until_next_cut-- == 0) cut(*copy, given, again, 1);
      };
    }
    const u32 boots = std::exchange(boots_, 0);
    deliver(*copy, given);
    boots_ = boots;
  }

  // What the board and a courier do between them, until the image is confirmed or given up.
  void deliver(world& board, const order& given) {
    while (true) {
      rule(++boots_ < 12, "the update never ends");
      life now(board.chip, {&board.old, &given.next});
      check_promises(board, now, given);
      if (now.is_on_trial()) {
        try_out(board, now, given);
        continue;
      }
      const bool is_good = given.on_trial == conduct::confirms;
      const refusal answer = now.runs == &given.next ? refusal::replayed : now.send(given.next);
      if (answer != refusal::none) {
        rule(answer == (is_good ? refusal::replayed : refusal::reverted), "the wrong ending");
        rule((now.runs == &given.next) == is_good, "the wrong image is left running");
        boots_ = 0;
        return;
      }
      if (board.trials == 0) tell_of_token(board, now);
      rule(now.updates->install() == refusal::none, "a whole image is not installed");
    }
  }

  static void check_promises(const world& board, life& now, const order& given) {
    rule(!board.has_confirmed || now.runs == &given.next, "a confirmed image is lost");
    rule(!now.is_on_trial() || now.runs == &given.next, "the old image is on trial");
    for (const std::uint64_t id : board.revoked) rule(now.refuses(id), "a revoked token is back");
    if (board.earlier) {
      rule(now.updates->offer(board.earlier->header()) != refusal::none, "a replay is taken");
    }
  }

  void try_out(world& board, life& now, const order& given) {
    rule(++board.trials <= installer::most_trials, "an image is tried too often");
    if (board.trials == 1) tell_of_token(board, now);
    if (given.on_trial == conduct::hangs) return;
    const bool is_good = given.on_trial == conduct::confirms;
    rule(now.updates->end_trial(is_good ? slot_state::confirmed : slot_state::crashed),
         "no verdict");
    board.has_confirmed = is_good;
  }

  void tell_of_token(world& board, life& now) {
    const std::uint64_t id = (std::uint64_t{luck_()} << 32U) | luck_();
    now.revoke(id);
    board.revoked.push_back(id);
  }

  choice is_cut_;
  std::mt19937 luck_{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp): a failure must repeat.
  std::array<std::unique_ptr<world>, 2> copies_;
  std::array<u32, 2> cuts_{};
  u32 boots_ = 0;
};

TEST_CASE("cuts at every change of two updates and two reverts") {
  world board({"1"});
  experiment cuts(every_change);
  cuts.run(board, {{"2"}, conduct::hangs});
  cuts.run(board, {{"3"}, conduct::confirms});
  cuts.run(board, {{"4"}, conduct::crashes});
  cuts.run(board, {{"5"}, conduct::confirms});
}

TEST_CASE("cuts as the record moves to its other unit, at each of an update's entries") {
  const layout& places = described().places;
  const u32 entries = places.record_size / 128;
  experiment cuts(all_but_words_of_images);
  for (u32 spare = 0; spare < 6; ++spare) {
    world board({"1"});
    boot_record record(board.chip, places);
    // The unit that it moves to is either one, and full of old entries.
    const u32 filled = ((2 + (spare % 2)) * entries) - spare;
    for (u32 count = 1; count < filled; ++count) rule(record.append(record.state()), "no entry");
    cuts.run(board, {{"3"}, spare == 5 ? conduct::crashes : conduct::confirms});
  }
}

TEST_CASE("cuts in images that span an STM32's sectors") {
  world board({"1"});
  experiment cuts(std::getenv("EVERY_CUT") != nullptr ? every_change : some_words_too);
  cuts.run(board, {{"6"}, conduct::confirms});
  cuts.run(board, {{"7"}, conduct::confirms});
}

}  // namespace
}  // namespace rig
