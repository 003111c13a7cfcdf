#include "../server/work.hpp"
#include "service.hpp"

class client : public ae::service {
 public:
  ae::task<std::uint32_t> drive(std::uint32_t bytes, std::uint32_t in_flight, bool whole,
                                std::uint32_t batches) const {
    struct open_call {
      std::uint64_t expected;
      decltype(deps.server.sum({})) answer;
    };
    std::vector<std::uint64_t> words(bytes / sizeof(std::uint64_t), 1);
    std::vector<open_call> open;
    std::uint64_t serial = 0;
    std::uint32_t right = 0;
    for (; batches > 0; --batches) {
      while (open.size() < in_flight) {
        const std::uint64_t expected = work::prepare(words, whole, ++serial);
        open.push_back({expected, whole ? deps.server.sum(words) : deps.server.sample(words)});
      }
      for (open_call& call : open) {
        const auto answer = co_await call.answer;
        if (answer && *answer == call.expected) ++right;
      }
      open.clear();
    }
    co_return right;
  }
};

AE_SERVICE(client);
