#include "service.hpp"

class server : public ae::service {
 public:
  static std::uint32_t add(std::uint32_t a, std::uint32_t b) { return a + b; }

  static std::uint32_t sum(std::span<const std::uint32_t> words) {
    std::uint32_t total = 0;
    for (const std::uint32_t word : words) total += word;
    return total;
  }
};

AE_SERVICE(server);
