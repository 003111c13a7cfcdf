#include "service.hpp"

class relay : public ae::service {
 public:
  ae::task<std::uint32_t> take(std::uint32_t ticket) { co_return co_await deps.next.take(ticket); }
};

AE_SERVICE(relay);
