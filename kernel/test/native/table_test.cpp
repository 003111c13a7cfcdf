#include "node/table.hpp"

#include <doctest/doctest.h>

#include <array>

#include "test/support/owner_end.hpp"

TEST_CASE("only a plain wire to a group of this node may pass the kernel by") {
  namespace kernel = ae::kernel;
  enum : std::uint8_t { plain = 1, narrowed, moving, registry, imported, elsewhere, unknown };
  struct {
    kernel::table head{};
    std::array<kernel::group_row, 2> groups{};
    std::array<kernel::local_row, 5> locals{{{plain, 1},
                                             {narrowed, 1},
                                             {moving, 1},
                                             {registry, kernel::local_row::in_kernel},
                                             {imported, kernel::local_row::imported}}};
    std::array<kernel::remote_row, 2> remotes{{{moving, 9}, {elsewhere, 9}}};
    std::array<kernel::grant_row, 1> grants{{{.group = 0, .instance = narrowed, .frames = {0, 4}}}};
  } plan;
  plan.head.group_rows = ae::test::extent_in(plan, plan.groups);
  plan.head.local_rows = ae::test::extent_in(plan, plan.locals);
  plan.head.remote_rows = ae::test::extent_in(plan, plan.remotes);
  plan.head.grant_rows = ae::test::extent_in(plan, plan.grants);

  CHECK(plan.head.shortcut_to(0, plain) == plan.locals.data());
  for (const std::uint32_t instance : {narrowed, moving, registry, imported, elsewhere, unknown}) {
    CAPTURE(instance);
    CHECK(plan.head.shortcut_to(0, instance) == nullptr);
  }
}
