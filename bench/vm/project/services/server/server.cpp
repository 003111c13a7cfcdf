#include "service.hpp"
#include "work.hpp"

class server : public ae::service {
 public:
  static std::uint64_t sample(std::span<const std::uint64_t> words) { return work::sample(words); }
  static std::uint64_t sum(std::span<const std::uint64_t> words) { return work::sum(words); }
};

AE_SERVICE(server);
