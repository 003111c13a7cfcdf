// What a board makes of packages that it must not take, and of flash that has gone bad.

#include "test/update/board.hpp"
#include "update/trial.hpp"

namespace rig {
namespace {

const release first{"1"};
const release second{"2"};
const release third{"3"};

// Leaves the board running `next`, confirmed.
void update(strict_flash& chip, const release& old, const release& next) {
  life before(chip, {&old});
  REQUIRE(before.send(next) == refusal::none);
  REQUIRE(before.updates->install() == refusal::none);
  REQUIRE(life(chip, {&next}).updates->end_trial(slot_state::confirmed));
}

void forbid_changes(strict_flash& chip) {
  chip.before = [](const operation& /*change*/) { FAIL("flash is changed"); };
}

TEST_CASE("a header that is refused changes nothing") {
  strict_flash chip = flashed_with(first);
  update(chip, first, third);
  forbid_changes(chip);
  life now(chip, {&third});
  const auto answer_to = [&](const char* name) {
    return now.updates->offer(release{name}.header());
  };
  CHECK(answer_to("other-node") == refusal::other_node);
  CHECK(answer_to("other-platform") == refusal::other_platform);
  CHECK(answer_to("other-project") == refusal::other_project);
  CHECK(answer_to("renumbered") == refusal::other_project);
  CHECK(answer_to("too-large") == refusal::too_large);
  CHECK(answer_to("2") == refusal::replayed);
  CHECK(answer_to("3") == refusal::replayed);

  const byte_view sound = release{"4"}.header();
  for (u32 bit = 0; bit < 8 * sound.size(); ++bit) {
    data flipped(sound.begin(), sound.end());
    flipped[bit / 8] ^= 1U << (bit % 8);
    const bool is_newer = bit > 32 && bit < 64;
    REQUIRE(now.updates->offer(flipped) == (is_newer ? refusal::newer_format : refusal::damaged));
    REQUIRE(now.updates->offer(sound.first(bit / 8)) == refusal::damaged);
  }
  data piece = release{"4"}.piece(0, 0);
  CHECK(now.updates->write(0, piece) == refusal::out_of_order);
  CHECK(now.updates->install() == refusal::out_of_order);
}

TEST_CASE("a piece that is damaged, misplaced or another package's is not written") {
  strict_flash chip = flashed_with(first);
  life now(chip, {&first});
  REQUIRE(now.send(second, piece_size) == refusal::none);
  forbid_changes(chip);
  const data sound = second.piece(1, piece_size);
  data flipped = sound;
  flipped[100] ^= 1U;
  const data cut_short(sound.begin(), sound.end() - 4);
  for (data piece : {flipped, cut_short, data{}, second.piece(1, 0), second.piece(0, piece_size),
                     third.piece(1, piece_size)}) {
    CHECK(now.updates->write(piece_size, piece) == refusal::damaged);
  }
  data repeat = second.piece(1, 0);
  CHECK(now.updates->write(0, repeat) == refusal::out_of_order);
  CHECK(now.updates->install() == refusal::out_of_order);
  chip.before = nullptr;
  CHECK(now.send(second) == refusal::none);
}

TEST_CASE("a transfer goes on from its last piece, or after a boot from its last checkpoint") {
  strict_flash chip = flashed_with(first);
  const release large{"6"};
  life before(chip, {&first});
  REQUIRE(before.send(large, 11 * piece_size) == refusal::none);
  REQUIRE(before.updates->offer(large.header()) == refusal::none);
  CHECK(before.spare().received == 11 * piece_size);
  life after(chip, {&first});
  CHECK(after.spare().received == 8 * piece_size);
  CHECK(after.updates->offer(second.header()) == refusal::replayed);
}

TEST_CASE("nothing is taken while the spare slot is the way back") {
  strict_flash chip = flashed_with(first);
  life before(chip, {&first});
  REQUIRE(before.send(second) == refusal::none);
  REQUIRE(before.updates->install() == refusal::none);
  CHECK(before.send(third) == refusal::on_trial);
  CHECK(life(chip, {&second}).send(third) == refusal::on_trial);
}

TEST_CASE("the loader passes over an image that has decayed") {
  const layout& places = described().places;
  strict_flash chip = flashed_with(first);
  SUBCASE("before its trial") {
    life before(chip, {&first});
    REQUIRE(before.send(second) == refusal::none);
    REQUIRE(before.updates->install() == refusal::none);
  }
  SUBCASE("once it is confirmed") { update(chip, first, second); }
  chip.flip_bit(places.slots[1] + second.image(1).size() - 1);
  life after(chip, {&first});
  CHECK(after.spare().state == slot_state::corrupt);
  CHECK(after.send(second) == refusal::reverted);
  chip.flip_bit(places.slots[0]);
  CHECK(!choose_slot(chip, places));
}

TEST_CASE("a word that is worn out is reported, and the old image stays") {
  const layout& places = described().places;
  strict_flash chip = flashed_with(first);
  SUBCASE("in the slot") { chip.worn = places.slots[1] + 1000; }
  SUBCASE("in the record") { chip.worn = places.records[1] + 128 + 8; }
  CHECK(life(chip, {&first}).send(second) == refusal::flash_fault);
  chip.worn = 0;
  update(chip, first, second);
}

TEST_CASE("the tokens that came with an image go with it, and one that lacks room says so") {
  const release stamped{"with-revoked"};
  const std::uint64_t its_own = 0x1111'1111'1111'1111;
  strict_flash chip = flashed_with(first);
  SUBCASE("with room") {
    update(chip, first, stamped);
    CHECK(life(chip, {&stamped}).refuses(its_own));
    update(chip, stamped, third);
    CHECK(!life(chip, {&third}).refuses(its_own));
  }
  SUBCASE("without") {
    life before(chip, {&first});
    for (std::uint64_t id = 1; id <= 32; ++id) before.revoke(id);
    update(chip, first, stamped);
    CHECK(!life(chip, {&stamped}).has_all_revocations);
  }
}

TEST_CASE("a trial is passed by being reached and staying up, in time") {
  constexpr trial_terms terms{.limit_ms = 60'000, .settle_ms = 3000};
  CHECK(!judge({.uptime = 2 * ae::second, .is_reached = true}, terms));
  CHECK(!judge({.uptime = 59 * ae::second}, terms));
  CHECK(judge({.uptime = 3 * ae::second, .is_reached = true}, terms) == slot_state::confirmed);
  CHECK(judge({.uptime = 60 * ae::second}, terms) == slot_state::unreached);
  CHECK(judge({9 * ae::second, true, true, 7}, terms) == slot_state::crashed);
  CHECK(judge({9 * ae::second, true, false, 0}, terms) == slot_state::too_many_revoked);
}

}  // namespace
}  // namespace rig
