#include "service.hpp"

// Logs each run, and takes long enough that some calls are always under way.
class desk : public ae::service {
 public:
  ae::task<std::uint32_t> take(std::uint32_t ticket) {
    if (ticket >= config.fatal) __builtin_trap();
    ae::log("ran", ticket);
    co_await ae::sleep_for(25ms);
    co_return ticket;
  }
};

AE_SERVICE(desk);
