#include "ambience/result.hpp"

#include <doctest/doctest.h>

#include <cstdint>
#include <memory>
#include <type_traits>

namespace {

static_assert(std::is_trivially_copyable_v<ae::result<std::uint64_t>>);
static_assert(sizeof(ae::result<std::uint32_t>) == 8);
static_assert(!std::is_copy_constructible_v<ae::result<std::unique_ptr<int>>>);
static_assert(std::is_nothrow_move_constructible_v<ae::result<std::unique_ptr<int>>>);

TEST_CASE("a result owns its value through copies, moves and errors") {
  const auto counted = std::make_shared<int>(7);
  {
    ae::result<std::shared_ptr<int>> first = counted;
    ae::result<std::shared_ptr<int>> other = ae::error::busy;
    CHECK(other.value_or(nullptr) == nullptr);

    other = first;
    CHECK(counted.use_count() == 3);
    first = ae::error::timeout;
    CHECK(first.error() == ae::error::timeout);
    CHECK(counted.use_count() == 2);

    first = std::move(other);
    const auto& same = first;
    first = same;
    CHECK(first.value_or(nullptr) == counted);
    CHECK(counted.use_count() == 2);
  }
  CHECK(counted.use_count() == 1);
}

}  // namespace
