#include "service.hpp"

class client : public ae::service {
 public:
  ae::task<std::uint32_t> add_pairs(std::uint32_t calls) const {
    std::uint32_t right = 0;
    for (std::uint32_t serial = 0; serial < calls; ++serial) {
      const auto answer = co_await deps.server.add(serial, 7);
      if (answer && *answer == serial + 7) ++right;
    }
    co_return right;
  }

  ae::task<std::uint32_t> sum_eights(std::uint32_t calls) const {
    std::array<std::uint32_t, 8> words{0, 1, 1, 1, 1, 1, 1, 1};
    std::uint32_t right = 0;
    for (; words[0] < calls; ++words[0]) {
      const auto answer = co_await deps.server.sum(words);
      if (answer && *answer == words[0] + 7) ++right;
    }
    co_return right;
  }
};

AE_SERVICE(client);
