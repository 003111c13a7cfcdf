#include "group/entry.hpp"

#include <cassert>
#include <new>

#include "group/log_line.hpp"
#include "group/runtime.hpp"

namespace ae::group {

mailbox& start(std::uint32_t memory) {
  return (new (runtime_storage) runtime(this_group, memory))->shared();
}

void turn(micros now) { runtime::get().turn(now); }

}  // namespace ae::group

void ae::fail(fault reason) {
  group::runtime::get().shared().group.cause = reason;
  group::port::halt();
}

extern "C" void __assert_fail(const char* condition, const char* file, int line,
                              const char* /*function*/) {
  ae::group::log_line text;
  text.add(file);
  text.add(":");
  text.add_signed(line);
  text.add(": assertion failed: ");
  text.add(condition);
  ae::group::runtime::get().log(text.text());
  ae::fail(ae::fault::aborted);
}
