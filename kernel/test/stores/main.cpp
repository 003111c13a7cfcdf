// The port of a group that has no kernel and no instances.

#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <cstdlib>

#include "group/entry.hpp"
#include "group/runtime.hpp"
#include "libc/heap.hpp"

namespace ae {

const group::group_spec group::this_group{nullptr, 0};
const auto* const started =
    new (group::runtime_storage) group::runtime(group::this_group, 64 * 1024);

micros group::port::now() { return 1; }
void group::port::run_static_constructors() {}
void fail(fault /*reason*/) { std::abort(); }

heap_use heap_in_use() { return {}; }
std::size_t heap_size() { return SIZE_MAX; }

}  // namespace ae
