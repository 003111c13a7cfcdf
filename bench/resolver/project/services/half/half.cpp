#include "service.hpp"

// A terminal resolver that knows half of the names. It is a coroutine, so its callers wait for it
// even in its own group.
class half : public ae::service {
 public:
  ae::task<names::answer> resolve(std::string_view name) {
    while (is_holding_) co_await ae::sleep_for(std::chrono::milliseconds(20));
    const auto host = std::ranges::find(config.hosts, name, &names::host::name);
    if (host == config.hosts.end()) co_return {.found = false, .address = ""};
    co_return {.found = true, .address = host->address};
  }

  bool hold(bool holding) { return is_holding_ = holding; }

 private:
  bool is_holding_ = false;
};

AE_SERVICE(half);
