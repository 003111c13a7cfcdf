#include "ports/linux/kernel/os/event_loop.hpp"

#include <doctest/doctest.h>

#include <functional>
#include <memory>

#include "ports/linux/kernel/os/owned_descriptor.hpp"
#include "ports/linux/kernel/os/process.hpp"

ae::micros ae::linux_port::now() { return 0; }

namespace {

// It always has input.
struct rung_bell final : ae::linux_port::watcher {
  rung_bell() : watcher(static_cast<int>(ae::sys::call(ae::sys::number::eventfd2, 1, 0))) {}

  void on_input() override {
    ++heard;
    then();
  }

  ae::linux_port::owned_descriptor owned{descriptor()};
  std::function<void()> then = [] {};
  int heard = 0;
};

}  // namespace

// As the owner's order to crash a kernel group does.
TEST_CASE("a handler may destroy the next watcher, and the others are each heard once") {
  ae::linux_port::event_loop loop;
  rung_bell first;
  auto doomed = std::make_unique<rung_bell>();
  rung_bell last;
  first.then = [&] { doomed.reset(); };
  for (rung_bell* each : {&first, doomed.get(), &last}) loop.watch(*each);
  for (const int round : {1, 2}) {
    loop.wait(ae::never);
    CHECK(first.heard == round);
    CHECK(last.heard == round);
  }
}
