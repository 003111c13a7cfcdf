#include "service.hpp"
#include "work.hpp"

class server : public ae::service {
 public:
  static std::uint64_t answer(std::span<const std::uint64_t> request) {
    return work::answer(request);
  }
};

AE_SERVICE(server);
