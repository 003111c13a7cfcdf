#include <string>
#include <vector>

#include "service.hpp"

class warden : public ae::service {
 public:
  ae::task<bool> is_freezing() {
    auto celsius = co_await deps.thermometer.celsius();
    if (!celsius) co_return celsius.error();
    co_return *celsius <= 0;
  }

  ae::task<std::vector<std::string>> silent_for(std::uint32_t seconds) {
    auto listed = co_await deps.registry.list();
    if (!listed) co_return listed.error();
    std::vector<std::string> silent;
    for (const auto& each : *listed) {
      if (!each.was_seen || each.seen_ms_ago / 1000 >= seconds) silent.push_back(each.name);
    }
    co_return silent;
  }
};

AE_SERVICE(warden);
