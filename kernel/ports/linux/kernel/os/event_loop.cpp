#include "ports/linux/kernel/os/event_loop.hpp"

#include <algorithm>
#include <array>

#include "ports/linux/kernel/os/process.hpp"

namespace ae::linux_port {

void event_loop::wait(micros until) {
  requests_.clear();
  for (const watcher& each : watchers_) {
    const short wanted = each.wants_output() ? sys::input | sys::output : sys::input;
    requests_.push_back({each.descriptor(), wanted});
  }
  const micros length = until - std::min(until, now());
  std::array<std::uint64_t, 2> limit{length / second, (length % second) * 1000};
  if (sys::call(sys::number::ppoll, requests_.data(), requests_.size(),
                until == never ? nullptr : limit.data()) <= 0) {
    return;
  }

  // A watcher that an earlier handler destroys leaves this list too.
  list<watcher> ready;
  auto request = requests_.begin();
  for (watcher& each : watchers_) {
    each.found_ = (request++)->found;
    if (each.found_ != 0) ready.push_back(each);
  }
  while (!ready.empty()) {
    watcher& each = ready.front();
    watchers_.push_back(each);
    // Only one of its handlers, as that may destroy it.
    if ((each.found_ & ~sys::output) != 0) {
      each.on_input();
    } else {
      each.on_output();
    }
  }
}

}  // namespace ae::linux_port
